import { joinPath } from '@shared/paths'
import { changesBetweenTrees } from '../../base/git/diff-tree'
import { type Change, entryAfter, isFile } from '../../base/git/entries'
import type { Blobs } from '../../base/git/fast-import'
import { mergeInRound } from '../../base/git/merge-rounds'
import type { OpenProject, Targets } from '../../coordination/targets'
import { type Changeset, netChanges, type Predecessor, targetOf } from './changeset'
import type { Draft } from './draft'
import { lineDistance, linesOf, hasAllEdits } from './line-distance'
import { type Earlier, sentVersions, versionAtStart } from './sent-versions'
import { MAX_COMPARED_BYTES } from './starting-version'

interface Request extends Pick<Changeset, 'session' | 'source' | 'parts'>, Pick<Draft, 'goesOnFrom'> {
  /** Oldest first. */
  earlier: readonly Earlier[]
  /** The contents of all these changesets that git may not have. */
  blobs: Blobs
}

/**
 * Works out which files of new work are edits of what its agent sent earlier and has not landed. An agent may have gone
 * on from the file that it sent, or have started again from the branch, so the closer version decides.
 */
export async function predecessorsOf(targets: Targets, request: Request): Promise<Predecessor[]> {
  const found = request.earlier.map(({ id }): Predecessor => ({ changeset: id, versions: [], begunAnew: [] }))
  for (const part of request.parts) {
    const project = targets.project(part.project)
    const sent = sentVersions(request.earlier, part.project, targetOf(part))
    for (const change of netChanges(part.steps).filter(({ path }) => sent.has(path))) {
      const path = joinPath(project.path, change.path)
      const certain = request.goesOnFrom?.get(path)
      const start = await versionAtStart(project, part, change.path)
      let closest = start
      for (const { earlier, part: earlierPart, change: version } of sent.get(change.path) ?? []) {
        const at = { project, base: part.base, blobs: request.blobs }
        const earlierStart = await versionAtStart(project, earlierPart, change.path)
        const isSameStart = earlierStart.blob === start.blob
        const isSynced = request.source === 'worktree' && !isSameStart
        const synced = isSynced
          ? await merged({ ...at, older: earlierStart, newer: start, change: version })
          : undefined
        const choice = { ...at, change, older: closest, newer: synced ?? version }
        // Within one session, the later word on the same lines is the one that is meant. An earlier file that
        // started from another version holds other people's lines too, and those are not the agent's to overrule.
        const overrules = async (): Promise<boolean> =>
          earlier.session === request.session && isSameStart && !(await merged(choice))
        const isEdit =
          certain === undefined
            ? (await compares(choice, isNoFurther, true)) || (await overrules())
            : certain === earlier.id || (certain === null && (await compares(choice, hasAllEdits, false)))
        const predecessor = found.find(({ changeset }) => changeset === earlier.id)
        if (isEdit) {
          closest = choice.newer
          predecessor?.versions.push({ project: part.project, change: version, synced })
        } else predecessor?.begunAnew?.push(path)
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

type Comparison = (older: string[], newer: string[], changed: string[]) => boolean

const isNoFurther: Comparison = (older, newer, changed) => lineDistance(changed, newer) <= lineDistance(changed, older)

async function compares(choice: Choice, comparison: Comparison, ifTooLarge: boolean): Promise<boolean> {
  const { project, blobs, change, older, newer } = choice
  const { objects } = project.repository
  const linesIn = async (version: Change): Promise<string[] | undefined> => {
    const entry = entryAfter(version)
    if (!entry || !isFile(entry)) return []
    const size = blobs.get(entry.oid)?.length ?? (await objects.info(entry.oid))?.size ?? Infinity
    return size > MAX_COMPARED_BYTES ? undefined : linesOf(blobs.get(entry.oid) ?? (await objects.blob(entry.oid)))
  }
  const [lines, old, recent] = await Promise.all([change, older, newer].map(linesIn))
  return lines && old && recent ? comparison(old, recent, lines) : ifTooLarge
}

/** The file with the edits of both `change` and `newer`, unless they conflict. */
async function merged({
  project: { repository },
  base: commit,
  blobs,
  change,
  older,
  newer,
}: Choice): Promise<Change | undefined> {
  const sides = {
    base: { commit, changes: [older] },
    ours: { commit, changes: [newer] },
    theirs: { commit, changes: [change] },
  }
  const { tree, conflicts, labels } = await mergeInRound(repository, sides, blobs)
  if (conflicts.length > 0) return undefined
  const changes = await changesBetweenTrees(repository, await repository.objects.treeOf(labels.ours), tree)
  return changes.find(({ path }) => path === change.path) ?? newer
}
