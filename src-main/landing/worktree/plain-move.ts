// Most moves of a worktree bring only files that its agent has not touched. They need no look at any other file.
import path from 'node:path'
import { foldersAbove } from '@shared/paths'
import { stageFiles, switchFiles } from '../../base/git/checkout-files'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, changeTo, type Entry, entryAfter, isFile, sameEntry } from '../../base/git/entries'
import { writeCommits } from '../../base/git/fast-import'
import { holdsEntry } from '../../base/git/file-ids'
import { asGitSeesIt, namesIn } from '../../base/git/files'
import { EVERY_FILE, markedFiles } from '../../base/git/index-marks'
import type { Version } from '../../base/git/merge-tree'
import { hasRawBytes } from '../../base/git/names'
import type { Repository } from '../../base/git/repository'
import { withScratchIndex } from '../../base/git/snapshot'
import { indexChanges, moveHead, moveHeadBy } from '../../base/git/worktree'
import type { Tree } from '../../projects/worktrees/worktree'
import { forgetMove, noteMove } from './move-note'

// Reading each of them blocks the host.
const MAX_INCOMING = 200
// Keeps the command line short.
const MAX_NAMED = 50
// These change what git makes of other files.
const RULES = /(^|\/)\.git(ignore|attributes|modules)$/

interface Way {
  head: string | null
  from: Version
  onto: string
}

/** A file to write, with what must be in its place until then. */
interface Incoming extends Change {
  before: Entry | undefined
  /** The nearest folder above it that the tree's commit has. */
  home: string
}

/** Moves a tree's HEAD and files, unless that takes a merge or deletes a file. If it answers no, nothing has changed. */
export async function movePlainly(repository: Repository, tree: Tree, way: Way): Promise<boolean> {
  const plan = await planOf(repository, tree, way)
  if (!plan || (plan.incoming.length > 0 && !(await bringIn(repository, tree, way, plan.incoming)))) return false
  if (await suitMoveHeadBy(repository, tree, plan.all)) await moveHeadBy(tree.dir, way.onto, plan.all)
  else await moveHead(tree.dir, way.onto)
  forgetMove(tree)
  return true
}

async function suitMoveHeadBy(repository: Repository, { dir }: Tree, changes: readonly Change[]): Promise<boolean> {
  if (changes.length > MAX_NAMED) return false
  const algorithm = await repository.algorithm()
  const marked = new Set((await markedFiles(dir)).map(({ file }) => file))
  return changes.every(
    (change) =>
      isPlain(change) &&
      !hasRawBytes(change.path) &&
      !marked.has(change.path) &&
      holdsEntry(algorithm, path.join(dir, change.path), entryAfter(change)),
  )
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
    return { before, home: await homeOf(repository, from.commit, change.path), ...change }
  })
  return { all: [...all.values()], incoming: await Promise.all(incoming) }
}

/**
 * Writes the files through an index that holds them alone. Answers no if the agent has touched one. Git makes sure of
 * that again as it writes, because the agent may still be at work.
 */
async function bringIn(repository: Repository, tree: Tree, way: Way, incoming: readonly Incoming[]): Promise<boolean> {
  const { dir } = tree
  const { objects } = repository
  const algorithm = await repository.algorithm()
  const isUntouched = (file: Incoming): boolean =>
    hasWayTo(dir, file) && holdsEntry(algorithm, path.join(dir, file.path), file.before)
  if (!incoming.every(isUntouched)) return false
  const replaced = incoming.flatMap(({ path: file, before }) => (before ? [changeTo(file, before)] : []))
  const [whole = '', from = '', to = ''] = await writeCommits(repository, [
    { parent: way.from.commit, changes: way.from.changes ?? [], message: 'Before a sync\n' },
    { parent: null, changes: replaced, message: 'The files that a sync replaces\n' },
    { parent: null, changes: incoming, message: 'The files that a sync writes\n' },
  ])
  await noteMove(tree, way.head, await objects.treeOf(whole), await objects.treeOf(way.onto))
  const objection = await withScratchIndex(undefined, async (empty) => {
    const index = { ...empty, config: [...(empty.config ?? []), ...EVERY_FILE] }
    const files = replaced.map((file) => file.path)
    await stageFiles(dir, files, index)
    return switchFiles(dir, from, to, index)
  })
  if (objection) forgetMove(tree)
  return !objection
}

function isPlain(change: Change): boolean {
  const entry = entryAfter(change)
  return entry !== undefined && isFile(entry) && !RULES.test(change.path)
}

/** A file cannot go below another file, or into a repository. If its folder has gone, a merge must say where it belongs. */
function hasWayTo(dir: string, { path: file, home }: Incoming): boolean {
  return asGitSeesIt(dir, file) === file && namesIn(path.join(dir, home)).length > 0
}

async function homeOf({ objects }: Repository, commit: string | null, file: string): Promise<string> {
  for (const folder of foldersAbove(file).toReversed()) if (await objects.entry(commit, folder)) return folder
  return ''
}
