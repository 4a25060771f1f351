import { createHash } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { Failure } from '@shared/failure'
import { foldersAbove } from '@shared/paths'
import { restoreFiles, stageChanges, stagedBlobs } from '../../base/git/checkout-files'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, changeTo } from '../../base/git/entries'
import { namesIn, statIfPresent } from '../../base/git/files'
import { onDisk } from '../../base/git/names'
import type { Repository } from '../../base/git/repository'
import { type GitOptions, startGit } from '../../base/git/run'

export interface Undo {
  dir: string
  /** What the checkout's branch is at. */
  head: string | null
  from: string | null
  to: string
  /** Files that were on disk as they are before the land began. */
  adopted: readonly string[]
}

/** Takes what an unfinished land wrote out of a checkout again, so that it cannot pass for the user's edits. */
export async function putBack(
  repository: Repository,
  { dir, head, from, to, adopted }: Undo,
  index?: GitOptions,
): Promise<void> {
  const staged = await stagedBlobs(dir, index)
  const unstage: Change[] = []
  const restore: string[] = []
  const theirs = new Set(adopted)
  for (const change of await changesBetween(repository, from, to)) {
    const committed = changeTo(change.path, await repository.objects.nonFolder(head, change.path))
    if ((staged.get(change.path) ?? null) === change.blob) unstage.push(committed)
    if (theirs.has(change.path) || !(await isOurWriting(dir, change))) continue
    if (committed.blob === null) removeFile(dir, change.path)
    else restore.push(change.path)
  }
  if (unstage.length > 0) await stageChanges(dir, unstage, to.length, index)
  const free = restore.filter((file) => !isTaken(dir, file))
  if (free.length > 0) await restoreFiles(dir, free, index)
}

/** Whether the user has since put something where git would have to clear it away to write this file. */
function isTaken(dir: string, file: string): boolean {
  const isFolder = (inner: string): boolean | undefined => statIfPresent(path.join(dir, inner))?.isDirectory()
  if (isFolder(file)) return namesIn(path.join(dir, file)).length > 0
  return foldersAbove(file).some((folder) => isFolder(folder) === false)
}

/** Git removes a file and then writes it anew, so a missing file, or the start of the new content, is the land's doing. */
async function isOurWriting(dir: string, { path: file, blob }: Change): Promise<boolean> {
  const stats = statIfPresent(path.join(dir, file))
  if (!stats || stats.isDirectory()) return true
  if (blob === null) return false
  const absolute = onDisk(path.join(dir, file))
  const content = stats.isSymbolicLink() ? [fs.readlinkSync(absolute, 'buffer')] : fs.createReadStream(absolute)
  const found = await hashOfStart(content, stats.size)
  const git = startGit(dir, ['cat-file', '--filters', `--path=${file}`, blob])
  git.stderr.resume()
  const [written] = await Promise.all([hashOfStart(git.stdout, stats.size), once(git, 'close')])
  if (git.exitCode !== 0) throw new Failure('git_failed', `git could not write out ${JSON.stringify(file)} in ${dir}.`)
  return written === found
}

/** Piece by piece, because a file may be too large to hold. */
async function hashOfStart(chunks: AsyncIterable<Buffer> | Iterable<Buffer>, bytes: number): Promise<string> {
  const hash = createHash('sha256')
  let left = bytes
  for await (const chunk of chunks) {
    hash.update(chunk.subarray(0, left))
    left = Math.max(0, left - chunk.length)
  }
  return hash.digest('hex')
}

function removeFile(dir: string, file: string): void {
  if (statIfPresent(path.join(dir, file))?.isDirectory() === false) fs.unlinkSync(onDisk(path.join(dir, file)))
  for (const folder of foldersAbove(file).toReversed()) {
    const absolute = path.join(dir, folder)
    if (!statIfPresent(absolute)?.isDirectory() || namesIn(absolute).length > 0) return
    fs.rmdirSync(onDisk(absolute))
  }
}
