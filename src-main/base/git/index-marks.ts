import fs from 'node:fs'
import path from 'node:path'
import { LRUCache } from 'lru-cache'
import { statIfPresent } from './files'
import { nameText } from './names'
import { gitDirOf } from './repository'
import { type GitOptions, runGit } from './run'

/** In a sparse checkout, git would refuse to store a file outside the chosen folders, and delete it at the next move. */
export const EVERY_FILE = ['core.sparseCheckout=false', 'core.ignoreStat=false']

const CHECKSUM_BYTES = 20

/** `h` is assume-unchanged, `S` skip-worktree, `s` both, and `M` or `m` unmerged. */
interface Marked {
  mark: string
  file: string
}

// By an index's checksum. One land asks about the same index three times.
const known = new LRUCache<string, Marked[]>({ maxSize: 200_000, sizeCalculation: (marks) => marks.length + 100 })

/** Nothing if there is no index, or if git is set to write no checksum. */
function checksumOf(indexFile: string): string | undefined {
  if (!statIfPresent(indexFile)) return undefined
  const checksum = Buffer.alloc(CHECKSUM_BYTES)
  const handle = fs.openSync(indexFile, 'r')
  try {
    fs.readSync(handle, checksum, { position: Math.max(0, fs.fstatSync(handle).size - CHECKSUM_BYTES) })
  } finally {
    fs.closeSync(handle)
  }
  return checksum.some(Boolean) ? checksum.toString('hex') : undefined
}

async function marksIn(dir: string, { env }: GitOptions = {}): Promise<Marked[]> {
  const indexFile = env?.GIT_INDEX_FILE ?? path.join(gitDirOf(dir), 'index')
  const checksum = checksumOf(indexFile)
  const remembered = checksum && known.get(checksum)
  if (remembered) return remembered
  const { stdout } = await runGit(dir, ['ls-files', '-v', '-z'], { env, config: EVERY_FILE })
  const found = nameText(stdout).matchAll(/(?:^|\0)([hsSmM]) ([^\0]*)/g)
  // Copied, because a slice that is kept would keep the whole listing alive.
  const marks = structuredClone(Array.from(found, ([, mark = '', file = '']) => ({ mark, file })))
  if (checksum && checksum === checksumOf(indexFile)) known.set(checksum, marks)
  return marks
}

const isUnmerged = ({ mark }: Marked): boolean => mark.toUpperCase() === 'M'

export async function hasUnmergedFiles(dir: string): Promise<boolean> {
  return (await marksIn(dir)).some(isUnmerged)
}

/** The files whose changes git does not see. */
export async function markedFiles(dir: string, index?: GitOptions): Promise<Marked[]> {
  return (await marksIn(dir, index)).filter((one) => !isUnmerged(one))
}

export async function unmarkFiles(dir: string, files: readonly string[], index?: GitOptions): Promise<void> {
  for (const flag of files.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : [])
    await runGit(dir, ['update-index', flag, '-z', '--stdin'], { ...index, input: files.join('\0') })
}
