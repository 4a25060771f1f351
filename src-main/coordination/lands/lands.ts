import { Signal } from '@shared/signal'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type { Store } from '../../base/store/database'
import { dataRow } from '../../base/store/json-column'

// Only live sessions ask, and a session that is in use can live for long.
const KEEP_MS = 30 * 86_400_000
const MAX_LANDS_PER_TASK = 100

export const landSchema = z.object({
  commit: z.string(),
  project: z.string(),
  /** A land made by this host has a `changeset`. A land made by another host has a `machine`. */
  changeset: z.string().optional(),
  machine: z.string().optional(),
  agent: z.string(),
  session: z.string(),
  title: z.string(),
  /** Only on a changeset's last commit, so that a duplicate hears of it once. */
  taskKey: z.string().optional(),
  at: z.number(),
})
export type Land = z.infer<typeof landSchema>
const landRow = dataRow(landSchema)

/** Who landed which commit. Git says what is on a branch; a trailer in a commit made elsewhere proves nothing. */
export class Lands {
  /** Fires inside the transaction. */
  readonly recorded = new Signal<Land>()
  readonly #byCommit = new LRUCache<string, { land?: Land }>({ max: 20_000 })
  readonly #byTask = new LRUCache<string, Land[]>({ max: 10_000 })

  constructor(private readonly store: Store) {}

  record(land: Land): void {
    const sql = 'INSERT OR REPLACE INTO lands (commit_id, task_key, at, data) VALUES (?, ?, ?, ?)'
    this.store.run(sql, land.commit, land.taskKey ?? null, land.at, JSON.stringify(land))
    this.#byCommit.delete(land.commit)
    if (land.taskKey !== undefined) this.#byTask.delete(land.taskKey)
    this.recorded.emit(land)
  }

  /** The newest lands of this host. */
  own(limit: number): Land[] {
    const sql = "SELECT data FROM lands WHERE data ->> 'machine' IS NULL ORDER BY rowid DESC LIMIT ?"
    return this.store.all(landRow, sql, limit)
  }

  of(commit: string): Land | undefined {
    let known = this.#byCommit.get(commit)
    if (!known) {
      known = { land: this.store.get(landRow, 'SELECT data FROM lands WHERE commit_id = ?', commit) }
      this.#byCommit.set(commit, known)
    }
    return known.land
  }

  /** Newest first. */
  forTask(taskKey: string): Land[] {
    let lands = this.#byTask.get(taskKey)
    if (!lands) {
      const sql = 'SELECT data FROM lands WHERE task_key = ? ORDER BY at DESC LIMIT ?'
      this.#byTask.set(taskKey, (lands = this.store.all(landRow, sql, taskKey, MAX_LANDS_PER_TASK)))
    }
    return lands
  }

  tidy(now: number): void {
    this.store.run('DELETE FROM lands WHERE at < ?', now - KEEP_MS)
  }
}
