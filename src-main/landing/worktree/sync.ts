import { codeOf, messageOf } from '@shared/failure'
import type { Session } from '../../coordination/sessions/session'
import type { Targets } from '../../coordination/targets'
import { writeCommit } from '../../base/git/fast-import'
import type { Merge } from '../../base/git/merge-tree'
import { contains } from '../../base/git/refs'
import type { Keeper } from '../../projects/worktrees/kept-copies'
import { editsSince } from '../../projects/worktrees/saved-edits'
import { standingOf, type Tree } from '../../projects/worktrees/worktree'
import { type Marking, moveTree, WOULD_NOT_MERGE } from './move'
import { commitsOf, requireAtRest, stackOf } from './stack'
import { stepsSinceTaken, type Taken, takenOnFork } from './taken'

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
  conflicted?: Merge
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
  return { commit: onto, conflicted: await moveTree(project, tree, course) }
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
