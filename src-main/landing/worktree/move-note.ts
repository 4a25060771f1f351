import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { stageChanges } from '../../base/git/checkout-files'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, changeTo } from '../../base/git/entries'
import { writeCommit } from '../../base/git/fast-import'
import { readStateFile } from '../../base/git/files'
import { OID } from '../../base/git/refs'
import { runGit } from '../../base/git/run'
import { withScratchIndex } from '../../base/git/snapshot'
import { stagedChanges } from '../../base/git/worktree'
import type { OpenProject } from '../../coordination/targets'
import { headOf, isOnDisk, type Tree } from '../../projects/worktrees/worktree'
import { putBack } from '../publish/put-back'
import { requireAtRest } from './stack'

// In the worktree's own git folder, so that it goes wherever the worktree goes.
const NOTE = 'swarmdeck-move'
const NO_COMMIT = '-'
const oid = z.string().regex(OID)
const noteSchema = z.tuple([oid.or(z.literal(NO_COMMIT)), oid, oid])
type Note = z.infer<typeof noteSchema>

/** Call before the files change from the tree `before` to the tree `after`. HEAD follows them, and not in one step. */
export async function noteMove({ gitDir }: Tree, head: string | null, before: string, after: string): Promise<void> {
  await fs.promises.writeFile(path.join(gitDir, NOTE), `${head ?? NO_COMMIT} ${before} ${after}\n`, { flush: true })
}

export function forgetMove({ gitDir }: Tree): void {
  fs.rmSync(path.join(gitDir, NOTE), { force: true })
}

export function hasUnfinishedMove(tree: Tree): boolean {
  return readStateFile(tree.gitDir, NOTE) !== undefined && isOnDisk(tree)
}

/** Puts back the files of a move that ended before HEAD followed. They would pass for the agent's edits, and land. */
export async function undoUnfinishedMove(project: OpenProject, tree: Tree): Promise<void> {
  if (!hasUnfinishedMove(tree)) return
  await requireAtRest(tree)
  // A note that was cut short as it was written means that no file had changed yet.
  const note = noteSchema.safeParse(readStateFile(tree.gitDir, NOTE)?.split(' '))
  if (note.success && note.data[0] === ((await headOf(project, tree)) ?? NO_COMMIT)) {
    const [, from, to] = note.data
    const { repository } = project
    const head = await writeCommit(repository, { parent: null, tree: from, changes: [], message: 'Before a sync\n' })
    await withScratchIndex(undefined, async (index) => {
      await runGit(tree.dir, ['read-tree', head], index)
      await putBack(repository, { dir: tree.dir, head, from, to, adopted: [] }, index)
    })
    await unstageMove(project, tree, note.data)
  }
  forgetMove(tree)
}

/** The index moves just before HEAD. If it stayed ahead, the agent's next commit would hold the target's changes. */
async function unstageMove({ repository }: OpenProject, { dir }: Tree, [noted, from, to]: Note): Promise<void> {
  const head = noted === NO_COMMIT ? null : noted
  const moved = new Set((await changesBetween(repository, from, to)).map((change) => change.path))
  const committed: Change[] = []
  for (const { path: file } of await stagedChanges(dir, await repository.treeish(head)))
    if (moved.has(file)) committed.push(changeTo(file, await repository.objects.nonFolder(head, file)))
  if (committed.length > 0) await stageChanges(dir, committed, to.length)
}
