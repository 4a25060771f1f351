import fs from 'node:fs'
import path from 'node:path'
import { BY_HOST } from '@shared/events'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import type { WorktreeRecords } from './records'
import type { Worktree } from './worktree'

// A walk through node_modules takes seconds, so a size is good for this long.
const FRESH_MS = 60_000
const MAX_SIZES = 2000
const BLOCK_BYTES = 512

/** Files come and go during the walk, and what cannot be read counts as nothing. */
async function bytesBelow(dir: string, signal: AbortSignal): Promise<number> {
  const names = signal.aborted ? [] : await fs.promises.readdir(dir).catch(() => [])
  const files = names.map((name) => path.join(dir, name))
  const stats = await Promise.all(files.map((file) => fs.promises.lstat(file).catch(() => undefined)))
  let bytes = 0
  for (const [index, file] of files.entries()) {
    const one = stats[index]
    if (one) bytes += (one.blocks * BLOCK_BYTES || one.size) + (one.isDirectory() ? await bytesBelow(file, signal) : 0)
  }
  return bytes
}

/** Measures worktrees in the background, one at a time, and only when someone asks. */
export class DiskUse {
  readonly #limit = pLimit(1)
  readonly #sizes = new LRUCache<string, { bytes?: number; at: number }>({ max: MAX_SIZES })

  constructor(
    private readonly records: WorktreeRecords,
    private readonly closing: AbortSignal,
  ) {}

  /** The last known size. A new size is announced as `worktree.measured`. */
  of(worktree: Worktree): number | undefined {
    const { bytes: known, at = 0 } = this.#sizes.get(worktree.path) ?? {}
    if (Date.now() - at < FRESH_MS && at >= worktree.changedAt) return known
    this.#sizes.set(worktree.path, { bytes: known, at: Infinity })
    void this.#limit(async () => {
      const bytes = await bytesBelow(worktree.path, this.closing)
      this.#sizes.set(worktree.path, { bytes, at: Date.now() })
      if (bytes !== known && !this.closing.aborted) this.records.announce(worktree, 'measured', BY_HOST)
    })
    return known
  }
}
