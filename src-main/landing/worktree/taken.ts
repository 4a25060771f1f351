import { changesBetween } from '../../base/git/diff-tree'
import { type Change, isFile } from '../../base/git/entries'
import { type OwnCommit, ownCommits } from '../../base/git/log'
import { mergeVersions, type Version } from '../../base/git/merge-tree'
import type { Repository } from '../../base/git/repository'
import type { OpenProject } from '../../coordination/targets'
import { editsSince } from '../../projects/worktrees/saved-edits'
import type { Standing, Tree } from '../../projects/worktrees/worktree'
import type { Part, Step } from '../changesets/changeset'
import { effectiveSteps, isChain, stepsOf } from './stack'

/** The work that a changeset took from a worktree. */
export type Taken = NonNullable<Part['taken']>

/**
 * The files that a tree would hold if its agent had done nothing since the work was taken. The tree may have moved
 * meanwhile, by a sync, a pull or another land. What came with that move is not the agent's work, so the taken work
 * is put on the commit where the tree stands now.
 */
export async function takenOnFork(
  project: OpenProject,
  tree: Tree,
  taken: Taken,
  fork: string | null,
): Promise<Required<Version>> {
  if (fork === taken.base) return { commit: fork, changes: taken.changes }
  const { repository } = project
  const theirs = { commit: taken.base, changes: taken.changes }
  const merge = await mergeVersions(repository, { base: { commit: taken.base }, ours: { commit: fork }, theirs })
  const merged = await changesBetween(repository, fork, merge.tree)
  if (merge.conflicts.length === 0) return { commit: fork, changes: merged }

  // Where the move met a conflict, a file counts as the agent's edit, unless it is still as the move marked it.
  const conflicted = new Set(merge.conflicts.map((conflict) => conflict.path))
  const present = new Map((await editsSince(project, tree, fork)).map((change) => [change.path, change]))
  const changes: Change[] = []
  for (const change of merged) {
    const now = present.get(change.path)
    const isMovedAside = Object.values(merge.labels).some((label) => change.path.includes(`~${label}`))
    if (isMovedAside) continue
    if (!conflicted.has(change.path)) changes.push(change)
    else if (now && (await differInLabelsAlone(repository, change, now))) changes.push(now)
  }
  return { commit: fork, changes }
}

async function differInLabelsAlone({ objects }: Repository, a: Change, b: Change): Promise<boolean> {
  if (a.blob === b.blob) return true
  const unlabelled = async ({ blob, mode }: Change): Promise<string | undefined> =>
    blob !== null && isFile({ mode, oid: blob })
      ? (await objects.blob(blob)).toString('latin1').replace(/^([<|>=])\1{6,}.*$/gm, '$1')
      : undefined
  const text = await unlabelled(a)
  return text !== undefined && text === (await unlabelled(b))
}

/** The agent's commits that came after the work was taken, as steps that follow `from`. */
export async function stepsSinceTaken(
  { repository, dir }: OpenProject,
  taken: Taken,
  from: Version,
  { head, fork, commits }: Standing & { commits: readonly OwnCommit[] },
): Promise<Step[]> {
  const hasTakenHead = taken.head && (await repository.objects.info(taken.head))
  const landed =
    taken.head && hasTakenHead ? await ownCommits(dir, taken.head, taken.base ? [taken.base] : [], commits.length) : []
  // A rebase gives commits new ids, and keeps their authors, dates and messages.
  const isLanded = (commit: OwnCommit): boolean =>
    landed.some(({ author, message }) => author === commit.author && message.trim() === commit.message.trim())
  const exact = commits.findIndex(({ commit }) => commit === taken.head)
  const last = exact >= 0 ? exact : commits.findLastIndex(isLanded)
  const later = commits.slice(last + 1)
  if (!isChain(later, exact >= 0 ? (taken.head ?? null) : (commits[last]?.commit ?? fork), head)) return []
  // With named paths, the commits still hold older versions of those files.
  const gone = new Set(taken.head === undefined ? taken.changes.map((change) => change.path) : [])
  const steps = stepsOf(later).map((step) => ({ ...step, changes: step.changes.filter(({ path }) => !gone.has(path)) }))
  return effectiveSteps(repository, from, steps)
}
