import { setImmediate as nextTurn } from 'node:timers/promises'
import { z } from 'zod'
import { parseCallFilter } from '@shared/call-filter'
import type { CallRow, TrafficFrame } from '@shared/calls'
import type { Store } from '../store/database'
import { seqRangeOf } from '../store/trim'
import type { Journal } from './journal'
import { type Condition, conditionOf } from './journal-filter'
import { storedCall, storedFrame } from './journal-rows'

// Read in a few milliseconds, after which agents are served before the next slice.
const SLICE_ROWS = 5000
const MAX_UNHEARD = 200

const counted = z.object({ count: z.number() })
const bucket = z.object({ at: z.number(), calls: z.number(), errors: z.number() })

export interface Page {
  before?: number
  limit: number
}

interface Source<Row> {
  table: string
  columns: string
  row: z.ZodType<Row>
}

const CALLS: Source<CallRow> = { table: 'calls', columns: 'data', row: storedCall }
const FRAMES: Source<TrafficFrame> = { table: 'frames', columns: '*', row: storedFrame }

/** The operator's questions about the whole journal. Lists are newest first. */
export class JournalSearch {
  readonly #store: Store
  readonly #journal: Journal

  constructor(store: Store, journal: Journal) {
    this.#store = store
    this.#journal = journal
  }

  async calls(filter: string, page: Page, signal: AbortSignal): Promise<{ calls: CallRow[]; matching: number; total: number }> {
    this.#journal.flush()
    const total = this.#store.get(counted, 'SELECT COUNT(*) AS count FROM calls')?.count ?? 0
    const condition = conditionOf(parseCallFilter(filter))
    if (!condition) return { calls: this.#newest(CALLS, page), matching: total, total }
    const { rows, count } = await this.#scan(CALLS, condition, page, signal)
    return { calls: rows, matching: count, total }
  }

  async frames(agent: string | undefined, page: Page, signal: AbortSignal): Promise<{ frames: TrafficFrame[]; total: number }> {
    this.#journal.flush()
    if (agent === undefined) {
      const { first, last } = seqRangeOf(this.#store, 'frames')
      return { frames: this.#newest(FRAMES, page), total: last && last - first + 1 }
    }
    const { rows, count } = await this.#scan(FRAMES, { sql: 'agent = ?1', values: [agent] }, page, signal)
    return { frames: rows, total: count }
  }

  unheard(): CallRow[] {
    this.#journal.flush()
    return this.#store.all(storedCall, 'SELECT data FROM calls WHERE unheard = 1 ORDER BY seq DESC LIMIT ?', MAX_UNHEARD)
  }

  recentTools(): string[] {
    this.#journal.flush()
    const sql = 'SELECT DISTINCT tool FROM (SELECT tool FROM calls ORDER BY seq DESC LIMIT ?)'
    return this.#store.all(z.object({ tool: z.string() }), sql, SLICE_ROWS).map((row) => row.tool)
  }

  counts(since: number, bucketMs: number): z.infer<typeof bucket>[] {
    this.#journal.flush()
    const sql = `SELECT started_at - started_at % CAST(?2 AS INTEGER) AS at, COUNT(*) AS calls, SUM(status = 'error') AS errors
      FROM calls WHERE started_at >= ?1 GROUP BY 1 ORDER BY 1`
    return this.#store.all(bucket, sql, since, bucketMs)
  }

  #newest<Row>({ table, columns, row }: Source<Row>, { before = Number.MAX_SAFE_INTEGER, limit }: Page): Row[] {
    return this.#store.all(row, `SELECT ${columns} FROM ${table} WHERE seq < ? ORDER BY seq DESC LIMIT ?`, before, limit)
  }

  async #scan<Row>(source: Source<Row>, { sql, values }: Condition, page: Page, signal: AbortSignal): Promise<{ rows: Row[]; count: number }> {
    const inSlice = `FROM ${source.table} WHERE ${sql} AND seq >= ? AND seq < ?`
    const select = `SELECT ${source.columns} ${inSlice} ORDER BY seq DESC LIMIT ?`
    const { first, last } = seqRangeOf(this.#store, source.table)
    const rows: Row[] = []
    let count = 0
    for (let end = last + 1; end > first; end -= SLICE_ROWS) {
      const start = end - SLICE_ROWS
      const found = this.#store.get(counted, `SELECT COUNT(*) AS count ${inSlice}`, ...values, start, end)?.count ?? 0
      count += found
      if (found > 0 && rows.length < page.limit) {
        const pageEnd = Math.min(end, page.before ?? end)
        rows.push(...this.#store.all(source.row, select, ...values, start, pageEnd, page.limit - rows.length))
      }
      await nextTurn()
      signal.throwIfAborted()
    }
    return { rows, count }
  }
}
