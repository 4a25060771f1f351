import { codeOf, messageOf } from '@shared/failure'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, isFile } from '../../base/git/entries'
import { writeCommit } from '../../base/git/fast-import'
import { type OwnCommit, ownCommits } from '../../base/git/log'
import { mergeVersions, type Version, type Merge } from '../../base/git/merge-tree'
import { contains } from '../../base/git/refs'
import type { Repository } from '../../base/git/repository'
import type { Session } from '../../coordination/sessions/session'
import type { OpenProject, Targets } from '../../coordination/targets'
import type { Keeper } from '../../projects/worktrees/kept-copies'
import { editsSince } from '../../projects/worktrees/own-work'
import { type Standing, type Tree, standingOf } from '../../projects/worktrees/worktree'
import type { Part, Step } from '../changesets/changeset'
import { type Marking, moveTree, WOULD_NOT_MERGE } from './move'
import { effectiveSteps, isChain, stepsOf, commitsOf, requireAtRest, stackOf } from './stack'

/** One tree of a session's worktree, about to be moved. */
export interface Syncing {
  targets: Targets
  session: Session
  tree: Tree
  keeper: Keeper
}

export interface Synced {
  /** The tree's new base. */
  commit: string
  merge?: Merge
  /** Why the tree stays behind. */
  problem?: string
}

/** Moves a tree with all its own work onto a commit of its target. */
export async function syncTree(
  { targets, session, tree, keeper }: Syncing,
  onto: string,
  marking?: Marking,
): Promise<Synced> {
  const project = targets.project(tree.project)
  const standing = await standingOf(targets, session, tree)
  const { head, fork } = standing
  // The tree has the target itself checked out, or its agent has just pulled.
  if (fork === onto || (fork && fork === standing.others.at(-1) && (await contains(project.repository, fork, onto))))
    return { commit: fork }
  const commits = await commitsOf(tree, standing)
  const steps = await stackOf(project, commits, standing)
  const course = { head, from: { commit: fork }, onto, steps, commits, keeper, marking }
  return { commit: onto, merge: await moveTree(project, tree, course) }
}

/**
 * Moves a tree onto the commit that its work landed as, with whatever came after that work was `taken`. If that does
 * not merge, the tree is based on what was taken, so that nothing lands twice. Work that is `inherited` from an earlier
 * session may have been cleared away for the new task, which is no wish to undo it.
 */
export async function syncToLand(
  syncing: Syncing,
  { landed, taken, inherited }: { landed: string; taken: Taken | undefined; inherited: boolean },
): Promise<Synced> {
  const { targets, session, tree, keeper } = syncing
  await requireAtRest(tree)
  if (!taken) return syncTree(syncing, landed)
  const project = targets.project(tree.project)
  const { repository } = project
  const standing = await standingOf(targets, session, tree)
  const { head, fork } = standing
  if (head !== taken.head && (await contains(repository, head, landed)))
    return { commit: fork && (await contains(repository, fork, landed)) ? fork : landed }

  const from = await takenOnFork(project, tree, taken, fork)
  if (inherited) {
    const edited = new Set((await editsSince(project, tree, fork)).map((change) => change.path))
    from.changes = from.changes.filter((change) => edited.has(change.path))
  }
  const commits = await commitsOf(tree, standing)
  const steps = await stepsSinceTaken(project, taken, from, { ...standing, commits })
  const course = { head, from, commits, steps, keeper }
  try {
    await moveTree(project, tree, { ...course, onto: landed })
    return { commit: landed }
  } catch (error) {
    if (codeOf(error) !== WOULD_NOT_MERGE) throw error
    const message = `What landed from this worktree as ${landed}\n`
    const commit = await writeCommit(repository, { parent: fork, changes: from.changes, message })
    await moveTree(project, tree, { ...course, onto: commit })
    return { commit, problem: messageOf(error) }
  }
}

/** The work that a changeset took from a worktree. */
type Taken = NonNullable<Part['taken']>

/**
 * The files that a tree would hold if its agent had done nothing since the work was taken. The tree may have moved
 * meanwhile, by a sync, a pull or another land. What came with that move is not the agent's work, so the taken work
 * is put on the commit where the tree stands now.
 */
async function takenOnFork(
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
async function stepsSinceTaken(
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
