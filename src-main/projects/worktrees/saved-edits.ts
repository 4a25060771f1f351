import { type Session, titleOf } from '../../coordination/sessions/session'
import type { Targets } from '../../coordination/targets'
import { switchFiles } from '../../base/git/checkout-files'
import { changesBetween } from '../../base/git/diff-tree'
import { writeCommit } from '../../base/git/fast-import'
import { commitsLeftBehind } from '../../base/git/left-behind'
import { EVERY_FILE } from '../../base/git/index-marks'
import { snapshotTree } from '../../base/git/snapshot'
import { moveHead } from '../../base/git/worktree'
import type { Keeper } from './kept-copies'
import { ownAmong } from './own-work'
import { isOnDisk, savedRef, standingOf, type Tree } from './worktree'

/** Puts a tree's own commits and its edits under the session's saved ref. Nothing, if it has neither. */
export async function saveEdits(
  targets: Targets,
  session: Session,
  tree: Tree,
  keeper: Keeper,
): Promise<string | undefined> {
  const project = targets.project(tree.project)
  const { repository } = project
  const { head, fork } = await standingOf(targets, session, tree)
  const snapshot = isOnDisk(tree) ? await snapshotTree(tree.dir) : undefined
  if (snapshot) await keeper.staged(head, snapshot)
  for (const commit of head && tree.isMade ? await commitsLeftBehind(tree, head) : [])
    await keeper.commit(commit, 'Commits that the worktree had moved away from')
  const differences = snapshot ? await changesBetween(repository, head, snapshot) : []
  const changes = await ownAmong(project, tree, head, differences)
  if (changes.length === 0 && head === fork) return undefined
  const message = `Unlanded edits by ${session.agent}: ${titleOf(session.task)}\n`
  return writeCommit(repository, { parent: head, changes, message, ref: savedRef(session.id) })
}

/** Writes saved edits into a new tree that is checked out at `head`, uncommitted as they were. */
export async function bringBack(tree: Tree, head: string, saved: string): Promise<void> {
  const refusal = await switchFiles(tree.dir, head, saved, { config: EVERY_FILE })
  if (refusal) throw new Error(refusal.words)
  await moveHead(tree.dir, head)
}
