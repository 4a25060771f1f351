import fs from 'node:fs'
import { LRUCache } from 'lru-cache'
import { onDisk } from './names'
import { type HashAlgorithm, objectId } from './repository'

// File times come from a clock that ticks. A file that is younger than this could change again and keep its times.
const SETTLED_MS = 25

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
