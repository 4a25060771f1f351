import type { OpenProject, Targets } from '../../coordination/targets'
import { type Change, changeTo, entryAfter, sameEntry } from '../../base/git/entries'
import type { Blobs } from '../../base/git/fast-import'
import { type Changeset, netChanges, type Part, targetOf } from './changeset'

/** A copy of an open changeset, which keeps its contents even if the changeset lands. */
export type Earlier = Changeset & { blobs: Blobs }

/** A file as an earlier changeset has it. */
export interface SentVersion {
  earlier: Earlier
  part: Part
  change: Change
}

/** The versions that `open` changesets have of each file on one branch, in the order of `open`. */
export function sentVersions(open: readonly Earlier[], project: string, target: string): Map<string, SentVersion[]> {
  const versions = new Map<string, SentVersion[]>()
  for (const earlier of open)
    for (const part of earlier.parts.filter((one) => one.project === project && targetOf(one) === target))
      for (const change of netChanges(part.steps))
        versions.set(change.path, [...(versions.get(change.path) ?? []), { earlier, part, change }])
  return versions
}

/** Whether each file of `parts` is an edit of the same version as in `earlier`, which changes the same files. */
export async function startsAlike(targets: Targets, parts: readonly Part[], earlier: Changeset): Promise<boolean> {
  for (const [index, part] of parts.entries()) {
    const [project, other] = [targets.project(part.project), earlier.parts[index] ?? part]
    for (const { path } of netChanges(part.steps)) {
      const [now, then] = [await versionAtStart(project, part, path), await versionAtStart(project, other, path)]
      if (!sameEntry(entryAfter(now), entryAfter(then))) return false
    }
  }
  return true
}

/** The version that a part's change to `path` is an edit of. */
export async function versionAtStart({ repository }: OpenProject, part: Part, path: string): Promise<Change> {
  const override = part.overrides.find((change) => change.path === path)
  return override ?? changeTo(path, await repository.objects.entry(part.base, path))
}
