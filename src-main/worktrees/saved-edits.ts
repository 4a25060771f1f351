import path from 'node:path'
import { type Session, titleOf } from '../coordination/sessions/session'
import type { OpenProject, Targets } from '../coordination/targets'
import { switchFiles } from '../git/checkout-files'
import { changesBetween } from '../git/diff-tree'
import type { Change } from '../git/entries'
import { writeCommit } from '../git/fast-import'
import { statIfPresent } from '../git/files'
import { snapshotTree } from '../git/snapshot'
import { readStatus } from '../git/status'
import { moveHead } from '../git/worktree'
import { isApart, isOnDisk, savedRef, standingOf, type Tree } from './worktree'

/** What turns a commit into the files of a tree as they are now. */
export async function editsSince(project: OpenProject, tree: Tree, commit: string | null): Promise<Change[]> {
  const changes = await changesBetween(project.repository, commit, await snapshotTree(tree.dir))
  return changes.filter((change) => !isApart(tree, change.path))
}

/** Puts a tree's own commits and its edits under the session's saved ref. Nothing, if it has neither. */
export async function saveEdits(targets: Targets, session: Session, tree: Tree): Promise<string | undefined> {
  const project = targets.project(tree.project)
  const { head, fork } = await standingOf(targets, session, tree)
  const changes = isOnDisk(tree) ? await editsSince(project, tree, head) : []
  if (changes.length === 0 && head === fork) return undefined
  const message = `Unlanded edits by ${session.agent}: ${titleOf(session.task)}\n`
  return writeCommit(project.repository, { parent: head, changes, message, ref: savedRef(session.id) })
}

/** A repository or changed submodule inside a tree, whose files no ref of the project can hold. */
export async function unsavableIn(tree: Tree): Promise<string | undefined> {
  const { files } = isOnDisk(tree) ? await readStatus(tree.dir) : { files: [] }
  return files
    .map((file) => file.path.replace(/\/$/, ''))
    .find((file) => !isApart(tree, file) && statIfPresent(path.join(tree.dir, file, '.git')))
}

/** Writes saved edits into a new tree that is checked out at `head`, uncommitted as they were. */
export async function bringBack(tree: Tree, head: string, saved: string): Promise<void> {
  const refusal = await switchFiles(tree.dir, head, saved)
  if (refusal) throw new Error(refusal.words)
  await moveHead(tree.dir, head)
}
