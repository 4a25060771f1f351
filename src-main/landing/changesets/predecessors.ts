import { joinPath } from '@shared/paths'
import type { OpenProject, Targets } from '../../coordination/targets'
import { type Change, changeTo, entryAfter, isFile } from '../../base/git/entries'
import type { Blobs } from '../../base/git/fast-import'
import { mergeInRound } from '../../base/git/merge-rounds'
import { type Changeset, netChanges, type Part, type Predecessor } from './changeset'
import { isForSameBranch } from './succession'

// Versions of a larger file are not compared, and the later is taken for an edit of the earlier.
const MAX_COMPARED_BYTES = 8 << 20

interface Request extends Pick<Changeset, 'session' | 'parts'> {
  /** Oldest first, and copies, since any of them may land while this is worked out. */
  earlier: readonly Changeset[]
  /** The workspace paths that were sent as `replace`, and so are edits of the base. */
  patched: ReadonlySet<string>
  /** The contents of all these changesets that git may not have. */
  blobs: Blobs
}

/**
 * Works out which files of new work are edits of what its agent sent earlier and has not landed. An agent may have gone
 * on from the file that it sent, or have started again from the branch, so the closer version decides.
 */
export async function predecessorsOf(targets: Targets, request: Request): Promise<Predecessor[]> {
  const found = request.earlier.map(({ id }): Predecessor => ({ changeset: id, versions: [] }))
  for (const part of request.parts) {
    const project = targets.project(part.project)
    const sent = request.earlier.map(({ parts }) => {
      const steps = parts.filter((other) => isForSameBranch(part, other)).flatMap((other) => other.steps)
      return new Map(netChanges(steps).map((change) => [change.path, change]))
    })
    for (const change of netChanges(part.steps)) {
      if (request.patched.has(joinPath(project.path, change.path))) continue
      let closest: Change | undefined
      for (const [index, earlier] of request.earlier.entries()) {
        const version = sent[index]?.get(change.path)
        if (!version) continue
        closest ??= await versionAtStart(project, part, change.path)
        const choice = { project, base: part.base, blobs: request.blobs, change, older: closest, newer: version }
        // Within one session, the later word on the same lines is the one that is meant. An earlier file that
        // started from another version holds other people's lines too, and those are not the agent's to overrule.
        const overrules = async (): Promise<boolean> =>
          earlier.session === request.session &&
          (await hasSameStart(project, part, earlier, change.path)) &&
          wouldConflict(choice)
        const isEdit = (await isNoFurther(choice)) || (await overrules())
        if (!isEdit) continue
        closest = version
        found[index]?.versions.push({ project: part.project, change: version })
      }
    }
  }
  return found
}

/** A changed file, and two versions that it may be an edit of. */
interface Choice {
  project: OpenProject
  base: string | null
  blobs: Blobs
  change: Change
  older: Change
  newer: Change
}

async function versionAtStart({ repository }: OpenProject, part: Part, path: string): Promise<Change> {
  const override = part.overrides.find((change) => change.path === path)
  return override ?? changeTo(path, await repository.objects.entry(part.base, path))
}

async function hasSameStart(project: OpenProject, part: Part, earlier: Changeset, path: string): Promise<boolean> {
  const parts = [part, ...earlier.parts.filter((other) => isForSameBranch(part, other))]
  const starts = await Promise.all(parts.map((one) => versionAtStart(project, one, path)))
  return new Set(starts.map(({ blob }) => blob)).size === 1
}

/** Whether the changed file is at least as close to the newer version as to the older. */
async function isNoFurther({ project, blobs, change, older, newer }: Choice): Promise<boolean> {
  const { objects } = project.repository
  const textOf = async (version: Change): Promise<string | undefined> => {
    const entry = entryAfter(version)
    if (!entry || !isFile(entry)) return ''
    const size = blobs.get(entry.oid)?.length ?? (await objects.info(entry.oid))?.size ?? Infinity
    if (size > MAX_COMPARED_BYTES) return undefined
    return (blobs.get(entry.oid) ?? (await objects.blob(entry.oid))).toString('latin1')
  }
  const [text, old, recent] = await Promise.all([change, older, newer].map(textOf))
  if (text === undefined || old === undefined || recent === undefined) return true
  return linesApart(text, recent) <= linesApart(text, old)
}

/** The number of lines that only one of two texts has. */
function linesApart(a: string, b: string): number {
  const surplus = new Map<string, number>()
  for (const line of a.split('\n')) surplus.set(line, (surplus.get(line) ?? 0) + 1)
  for (const line of b.split('\n')) surplus.set(line, (surplus.get(line) ?? 0) - 1)
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0)
}

async function wouldConflict({ project, base: commit, blobs, change, older, newer }: Choice): Promise<boolean> {
  const sides = {
    base: { commit, changes: [older] },
    ours: { commit, changes: [newer] },
    theirs: { commit, changes: [change] },
  }
  return (await mergeInRound(project.repository, sides, blobs)).conflicts.length > 0
}
