import fs from 'node:fs'
import { LRUCache } from 'lru-cache'
import { type Entry, MODE } from './entries'
import { statIfPresent } from './files'
import { onDisk } from './names'
import { type HashAlgorithm, objectId } from './repository'

// File times come from a clock that ticks. A file that is younger than this could change again and keep its times.
const SETTLED_MS = 25
// Reading blocks the host, so larger files are left to git.
const MAX_COMPARED_BYTES = 1 << 20

const known = new LRUCache<string, { stamp: string; oid: string }>({ max: 10_000 })

/** The blob id of a file's bytes as they are, with no attributes applied. `stats` must be fresh. */
export function rawBlobId(algorithm: HashAlgorithm, file: string, stats: fs.Stats): string {
  const stamp = `${algorithm}:${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`
  const before = known.get(file)
  if (before?.stamp === stamp) return before.oid
  // Times in whole milliseconds may come from a file system that counts seconds.
  const isSettled = Date.now() - stats.ctimeMs > SETTLED_MS && !Number.isInteger(stats.ctimeMs)
  const oid = objectId(algorithm, 'blob', fs.readFileSync(onDisk(file)))
  if (isSettled) known.set(file, { stamp, oid })
  return oid
}

/** Whether a file is byte for byte `entry`, or is absent if there is none. No does not mean that git would see a change. */
export function holdsEntry(algorithm: HashAlgorithm, file: string, entry: Entry | undefined): boolean {
  const stats = statIfPresent(file)
  if (!stats || !entry) return !stats && !entry
  if (!stats.isFile() || stats.size > MAX_COMPARED_BYTES) return false
  if (entry.mode !== (stats.mode & 0o100 ? MODE.executable : MODE.file)) return false
  try {
    return rawBlobId(algorithm, file, stats) === entry.oid
  } catch {
    // The file is being replaced, or cannot be read. Git will say.
    return false
  }
}
