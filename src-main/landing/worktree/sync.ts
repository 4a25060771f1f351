import { codeOf, messageOf } from '@shared/failure'
import type { Session } from '../../coordination/sessions/session'
import type { Targets } from '../../coordination/targets'
import { writeCommit } from '../../git/fast-import'
import type { Merge } from '../../git/merge-tree'
import { contains } from '../../git/refs'
import { standingOf, type Tree } from '../../worktrees/worktree'
import type { Part } from '../changesets/changeset'
import { type Marking, moveTree, WOULD_NOT_MERGE } from './move'
import { commitsOf, effectiveSteps, isChain, requireAtRest, stackOf, stepsOf } from './stack'

/** Moves a tree with all its own work onto a commit of its target. */
export async function syncTree(
  targets: Targets,
  session: Session,
  tree: Tree,
  onto: string,
  marking?: Marking,
): Promise<Merge | undefined> {
  const project = targets.project(tree.project)
  const standing = await standingOf(targets, session, tree)
  const { head, fork } = standing
  // The tree has the target itself checked out, or its agent has just pulled.
  if (fork === onto || (fork === standing.others.at(-1) && (await contains(project.repository, fork, onto))))
    return undefined
  const commits = await commitsOf(tree, standing)
  const steps = await stackOf(project, commits, standing)
  return moveTree(project, tree, { head, from: { commit: fork }, onto, steps, commits, marking })
}

/**
 * Moves a tree onto the commit that its work landed as, with whatever came after that work was `taken`. If that does
 * not merge, the tree is based on what was taken, so that nothing lands twice. Answers with its new base.
 */
export async function syncToLand(
  targets: Targets,
  session: Session,
  tree: Tree,
  landed: string,
  taken: Part['taken'],
): Promise<{ commit: string; problem?: string }> {
  await requireAtRest(tree)
  if (!taken) {
    await syncTree(targets, session, tree, landed)
    return { commit: landed }
  }
  const project = targets.project(tree.project)
  const { repository } = project
  const standing = await standingOf(targets, session, tree)
  const { head, others } = standing
  if (head !== taken.head && (await contains(repository, head, landed))) return { commit: landed }

  const from = { commit: taken.base, changes: taken.changes }
  const start = taken.head === undefined ? taken.base : taken.head
  const commits = await commitsOf(tree, { head, others: start === null ? others : [...others, start] })
  // With named paths, the commits still hold older versions of those files.
  const gone = new Set(taken.head === undefined ? taken.changes.map((change) => change.path) : [])
  const later = stepsOf(isChain(commits, start, head) ? commits : []).map((step) => ({
    ...step,
    changes: step.changes.filter((change) => !gone.has(change.path)),
  }))
  const course = { head, from, commits, steps: await effectiveSteps(repository, from, later) }
  try {
    await moveTree(project, tree, { ...course, onto: landed })
    return { commit: landed }
  } catch (error) {
    if (codeOf(error) !== WOULD_NOT_MERGE) throw error
    const message = `What landed from this worktree as ${landed}\n`
    const commit = await writeCommit(repository, { parent: taken.base, changes: taken.changes, message })
    await moveTree(project, tree, { ...course, onto: commit })
    return { commit, problem: messageOf(error) }
  }
}
