import fs from 'node:fs'
import path from 'node:path'
import { mergeSmallPacks } from '../git/repack'
import type { Repository } from '../git/repository'
import type { Log } from '../process/log'
import type { Store } from '../store/database'
import { OPEN_STATUSES } from './changesets/changeset'
import type { Changesets } from './changesets/changesets'
import type { Pins } from './changesets/pins'

const DAY_MS = 86_400_000
// Time to notice that something was discarded by mistake.
const KEEP_PIN_MS = 14 * DAY_MS
const KEEP_RECORD_MS = 90 * DAY_MS
const MAX_RECORDS = 500_000
// Upkeep blocks the host, so a backlog is cleared over several rounds.
const MAX_AT_ONCE = 2000
// Each batch or fetch adds a pack, and every git process pays for each pack that it opens.
const BATCHES_PER_REPACK = 40
const CLOSED = `status NOT IN (${OPEN_STATUSES.map((status) => `'${status}'`).join()})`

export async function forgetOldChangesets(
  store: Store,
  changesets: Changesets,
  pins: Pins,
  now: number,
): Promise<void> {
  const due = `pinned = 1 AND ${CLOSED} AND (status = 'landed' OR updated_at < ?) LIMIT ?`
  await pins.unpin(changesets.where(due, now - KEEP_PIN_MS, MAX_AT_ONCE))
  const old = `SELECT id FROM (SELECT * FROM changesets WHERE ${CLOSED} AND pinned = 0 ORDER BY seq LIMIT ?)
    WHERE updated_at < ? OR seq <= (SELECT MAX(seq) FROM changesets) - ?`
  const bounds = [MAX_AT_ONCE, now - KEEP_RECORD_MS, MAX_RECORDS]
  store.transaction(() => {
    store.run(`DELETE FROM changeset_blobs WHERE changeset IN (${old})`, ...bounds)
    store.run(`DELETE FROM changesets WHERE id IN (${old})`, ...bounds)
  })
}

/** Merges the packs that lands leave, in the background and one repository at a time. */
export class Repacker {
  readonly #log: Log
  readonly #batches = new Map<Repository, number>()
  readonly #stop = new AbortController()
  #running: Promise<void> | undefined

  constructor(log: Log) {
    this.#log = log
  }

  noteBatch(repository: Repository): void {
    const batches = (this.#batches.get(repository) ?? packsIn(repository)) + 1
    const isDue = batches >= BATCHES_PER_REPACK && !this.#running && !this.#stop.signal.aborted
    this.#batches.set(repository, isDue ? 0 : batches)
    if (!isDue) return
    this.#running = mergeSmallPacks(repository, this.#stop.signal)
      .catch((error) => {
        if (!this.#stop.signal.aborted) this.#log.error('Packs could not be merged.', error)
      })
      .finally(() => (this.#running = undefined))
  }

  async close(): Promise<void> {
    this.#stop.abort()
    await this.#running
  }
}

function packsIn({ commonDir }: Repository): number {
  const folder = path.join(commonDir, 'objects', 'pack')
  return fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith('.pack')).length : 0
}
