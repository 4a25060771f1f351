// Most moves of a worktree bring only files that its agent has not touched. They need no look at any other file.
import path from 'node:path'
import { folderOf, foldersAbove } from '@shared/paths'
import { restoreFiles, stageChanges } from '../../base/git/checkout-files'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, changeTo, type Entry, entryAfter, isFile, sameEntry } from '../../base/git/entries'
import { writeCommit } from '../../base/git/fast-import'
import { holdsEntry } from '../../base/git/file-ids'
import { namesIn, statIfPresent } from '../../base/git/files'
import type { Version } from '../../base/git/merge-tree'
import { hasRawBytes } from '../../base/git/names'
import type { Repository } from '../../base/git/repository'
import { EVERY_FILE } from '../../base/git/index-marks'
import { withScratchIndex } from '../../base/git/snapshot'
import { indexChanges, moveHead, moveHeadBy } from '../../base/git/worktree'
import type { Tree } from '../../projects/worktrees/worktree'
import { forgetMove, noteMove } from './move-note'

// The host reads each of them just before git writes them, and that moment must stay short.
const MAX_INCOMING = 200
// Keeps the command line short.
const MAX_NAMED = 50
const RULES = /(^|\/)\.git(ignore|attributes|modules)$/

interface Way {
  head: string | null
  from: Version
  onto: string
}

/** A file to write, with what must be in its place until then. */
interface Incoming extends Change {
  before: Entry | undefined
  hadFolder: boolean
}

/** Moves a tree's HEAD and files, unless that takes a merge or deletes a file. If it answers no, nothing has changed. */
export async function movePlainly(repository: Repository, tree: Tree, way: Way): Promise<boolean> {
  const plan = await planOf(repository, tree, way)
  if (!plan || (plan.incoming.length > 0 && !(await bringIn(repository, tree, way, plan.incoming)))) return false
  const algorithm = await repository.algorithm()
  const isOnDisk = (change: Change): boolean =>
    isPlain(change) &&
    !hasRawBytes(change.path) &&
    holdsEntry(algorithm, path.join(tree.dir, change.path), entryAfter(change))
  if (plan.all.length <= MAX_NAMED && plan.all.every(isOnDisk)) await moveHeadBy(tree.dir, way.onto, plan.all)
  else await moveHead(tree.dir, way.onto)
  forgetMove(tree)
  return true
}

/** `all` is what the index must learn. Nothing if the index or HEAD holds work beyond `from`, which must be kept. */
async function planOf(
  repository: Repository,
  { dir }: Tree,
  { head, from, onto }: Way,
): Promise<{ all: Change[]; incoming: Incoming[] } | undefined> {
  if (head === null) return undefined
  const { objects } = repository
  const taken = new Map(from.changes?.map((change) => [change.path, entryAfter(change)]))
  const [arriving, staged, committed] = await Promise.all([
    changesBetween(repository, from.commit, onto),
    indexChanges(dir, head),
    head === from.commit ? [] : changesBetween(repository, from.commit, head),
  ])
  const isTaken = (change: Change): boolean =>
    taken.has(change.path) && sameEntry(taken.get(change.path), entryAfter(change))
  if (!staged.every(isTaken) || !committed.every((change) => taken.has(change.path))) return undefined

  const all = new Map(arriving.map((change) => [change.path, change]))
  for (const file of taken.keys())
    if (!all.has(file)) all.set(file, changeTo(file, await objects.nonFolder(onto, file)))
  const changes = [...all.values()].filter((change) => !isTaken(change))
  if (changes.length > MAX_INCOMING || !changes.every(isPlain)) return undefined
  const incoming = changes.map(async (change): Promise<Incoming> => {
    const before = taken.has(change.path) ? taken.get(change.path) : await objects.entry(from.commit, change.path)
    return { before, hadFolder: (await objects.entry(from.commit, folderOf(change.path))) !== undefined, ...change }
  })
  return { all: [...all.values()], incoming: await Promise.all(incoming) }
}

/** Writes the files through an index that holds them alone. Answers no if the agent has touched one. */
async function bringIn(repository: Repository, tree: Tree, way: Way, incoming: readonly Incoming[]): Promise<boolean> {
  const { dir } = tree
  const { commit: parent, changes = [] } = way.from
  const algorithm = await repository.algorithm()
  const isUntouched = (file: Incoming): boolean =>
    hasWayTo(dir, file) && holdsEntry(algorithm, path.join(dir, file.path), file.before)
  if (!incoming.every(isUntouched)) return false
  const before = await writeCommit(repository, { parent, changes, message: 'Before a sync\n' })
  await noteMove(tree, way.head, await repository.objects.treeOf(before), await repository.objects.treeOf(way.onto))
  return withScratchIndex(undefined, async (empty) => {
    const index = { ...empty, config: [...(empty.config ?? []), ...EVERY_FILE] }
    await stageChanges(dir, incoming, way.onto.length, index)
    const files = incoming.map((file) => file.path)
    const isStillClear = incoming.every(isUntouched)
    if (isStillClear) await restoreFiles(dir, files, index)
    else forgetMove(tree)
    return isStillClear
  })
}

function isPlain(change: Change): boolean {
  const entry = entryAfter(change)
  return entry !== undefined && isFile(entry) && !RULES.test(change.path)
}

/** If the agent has moved a file's folder away, a merge must say where the file belongs. */
function hasWayTo(dir: string, { path: file, hadFolder }: Incoming): boolean {
  if (foldersAbove(file).some((folder) => statIfPresent(path.join(dir, folder))?.isDirectory() === false)) return false
  return !hadFolder || namesIn(path.join(dir, folderOf(file))).length > 0
}
