import fs from 'node:fs'
import path from 'node:path'
import { z } from 'zod'
import { mergeSmallPacks } from '../base/git/repack'
import type { Repository } from '../base/git/repository'
import type { Log } from '../base/process/log'
import type { Store } from '../base/store/database'
import { inSlices } from '../base/store/trim'
import { CAN_STILL_LAND } from './changesets/changeset'
import type { Changesets } from './changesets/changesets'
import type { Pins } from './changesets/pins'

const DAY_MS = 86_400_000
// Time to notice that something was discarded by mistake.
const KEEP_PIN_MS = 14 * DAY_MS
const KEEP_RECORD_MS = 90 * DAY_MS
const MAX_RECORDS = 500_000
// A slice blocks the host, and agents are served between slices.
const SLICE = 250
// Each batch or fetch adds a pack, and every git process pays for each pack that it opens.
const BATCHES_PER_REPACK = 40
const CLOSED = `status NOT IN (${CAN_STILL_LAND.map((status) => `'${status}'`).join()})`
const idRow = z.object({ id: z.string() })

/** Goes on until nothing is due, however much has come since the last time. */
export async function forgetOldChangesets(
  store: Store,
  changesets: Changesets,
  pins: Pins,
  now: number,
  signal: AbortSignal,
): Promise<void> {
  const unneeded = `pinned = 1 AND +${CLOSED} AND (+status IN ('landed', 'reverted') OR updated_at < ?) LIMIT ?`
  await inSlices(signal, async () => {
    const due = changesets.where(unneeded, now - KEEP_PIN_MS, SLICE)
    await pins.unpin(due.map(({ id }) => id))
    return due.length === SLICE
  })
  const old = `SELECT id FROM (SELECT id, seq, updated_at FROM changesets WHERE +${CLOSED} AND +pinned = 0 ORDER BY seq LIMIT ?)
    WHERE updated_at < ? OR seq <= (SELECT MAX(seq) FROM changesets) - ?`
  await inSlices(signal, () => {
    const ids = store.all(idRow, old, SLICE, now - KEEP_RECORD_MS, MAX_RECORDS).map(({ id }) => id)
    changesets.forget(ids)
    return ids.length > 0
  })
}

/** Merges the packs that lands leave, in the background and one repository at a time. */
export class Repacker {
  readonly #batches = new Map<Repository, number>()
  readonly #stop = new AbortController()
  #running: Promise<void> | undefined

  constructor(private readonly log: Log) {}

  noteBatch(repository: Repository): void {
    const batches = (this.#batches.get(repository) ?? packsIn(repository)) + 1
    const isDue = batches >= BATCHES_PER_REPACK && !this.#running && !this.#stop.signal.aborted
    this.#batches.set(repository, isDue ? 0 : batches)
    if (!isDue) return
    this.#running = mergeSmallPacks(repository, this.#stop.signal)
      .catch((error) => {
        if (!this.#stop.signal.aborted) this.log.error('Packs could not be merged.', error)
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
