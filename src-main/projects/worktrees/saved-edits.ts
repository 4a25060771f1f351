import type fs from 'node:fs'
import path from 'node:path'
import { type Session, titleOf } from '../../coordination/sessions/session'
import type { OpenProject, Targets } from '../../coordination/targets'
import { switchFiles } from '../../base/git/checkout-files'
import { changesBetween } from '../../base/git/diff-tree'
import type { Change } from '../../base/git/entries'
import { writeCommit } from '../../base/git/fast-import'
import { statIfPresent } from '../../base/git/files'
import { commitsLeftBehind } from '../../base/git/left-behind'
import { trackedFolders } from '../../base/git/ls-files'
import { gitText } from '../../base/git/run'
import { EVERY_FILE, snapshotTree } from '../../base/git/snapshot'
import { readStatus } from '../../base/git/status'
import { moveHead } from '../../base/git/worktree'
import type { Keeper } from './kept-copies'
import { isApart, isOnDisk, savedRef, standingOf, type Tree } from './worktree'

/** What turns a commit into the files of a tree as they are now. */
export async function editsSince(project: OpenProject, tree: Tree, commit: string | null): Promise<Change[]> {
  const changes = await changesBetween(project.repository, commit, await snapshotTree(tree.dir))
  return changes.filter((change) => !isApart(tree, change.path))
}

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
  const changes = differences.filter((change) => !isApart(tree, change.path))
  if (changes.length === 0 && head === fork) return undefined
  const message = `Unlanded edits by ${session.agent}: ${titleOf(session.task)}\n`
  return writeCommit(repository, { parent: head, changes, message, ref: savedRef(session.id) })
}

/** A repository inside a tree, or a submodule with work of its own, which no ref of the project can hold. */
export async function unsavableIn(tree: Tree): Promise<string | undefined> {
  if (!isOnDisk(tree)) return undefined
  const gitIn = (folder: string): fs.Stats | undefined =>
    isApart(tree, folder) ? undefined : statIfPresent(path.join(tree.dir, folder, '.git'))
  const changed = (await readStatus(tree.dir)).files.map((file) => file.path.replace(/\/$/, '')).find(gitIn)
  if (changed !== undefined) return changed
  // Git's status is silent once such a folder is committed, or if it has tracked files too.
  for (const folder of await trackedFolders(tree.dir)) {
    const git = gitIn(folder)
    if (git && (git.isDirectory() || (await hasUnpushedCommits(path.join(tree.dir, folder))))) return folder
  }
  return undefined
}

async function hasUnpushedCommits(dir: string): Promise<boolean> {
  return (await gitText(dir, ['rev-list', '--max-count=1', '--all', '--not', '--remotes', '--tags'])) !== ''
}

/** Writes saved edits into a new tree that is checked out at `head`, uncommitted as they were. */
export async function bringBack(tree: Tree, head: string, saved: string): Promise<void> {
  const refusal = await switchFiles(tree.dir, head, saved, { config: EVERY_FILE })
  if (refusal) throw new Error(refusal.words)
  await moveHead(tree.dir, head)
}
