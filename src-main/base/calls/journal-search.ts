import { setImmediate as nextTurn } from 'node:timers/promises'
import { type FilterKey, type FilterTerm, LIVE, parseCallFilter, wantedBy } from '@shared/call-filter'
import type { CallRow, TrafficFrame } from '@shared/calls'
import { z } from 'zod'
import type { SqlValue, Store } from '../store/database'
import { type SeqRange, seqRangeOf } from '../store/trim'
import type { Journal } from './journal'
import { FRAMES as FRAMES_WITH_BODIES, storedCall, storedFrame } from './journal-rows'

interface Condition {
  sql: string
  values: SqlValue[]
}

const IS_LIVE = "status IN ('waiting', 'running')"

// Each condition takes its values as one JSON list, so that the kinds of statement stay few.
const HOLDS: Record<FilterKey, (list: string) => string> = {
  agent: (list) => `lower(agent) IN ${list}`,
  tool: (list) => `lower(tool) IN ${list}`,
  status: (list) => `status IN ${list} OR outcome IN ${list} OR (${IS_LIVE} AND '${LIVE}' IN ${list})`,
  project: (list) => `projects <> '[]' AND EXISTS (SELECT 1 FROM json_each(projects) WHERE lower(value) IN ${list})`,
  text: (word) => `instr(search, ${word}) > 0`,
}

/** `matchesFilter` as a condition on the table of calls. Its parameters are numbered from 1. */
function conditionOf(terms: readonly FilterTerm[]): Condition | undefined {
  if (terms.length === 0) return undefined
  const parts = terms.map(({ key, negated }, index) => {
    const parameter = key === 'text' ? `?${index + 1}` : `(SELECT value FROM json_each(?${index + 1}))`
    return `${negated ? 'NOT ' : ''}(${HOLDS[key](parameter)})`
  })
  // As a separate condition, this lets SQLite use the index of live calls, which the window lists every second.
  if (terms.some(({ key, values, negated }) => key === 'status' && !negated && values.join() === LIVE))
    parts.push(IS_LIVE)
  const values = terms.map((term) => (term.key === 'text' ? wantedBy(term).join('') : JSON.stringify(wantedBy(term))))
  return { sql: parts.join(' AND '), values }
}

// Read in a few milliseconds, after which agents are served before the next slice.
const SLICE_ROWS = 5000
const MAX_UNHEARD = 200

const counted = z.object({ count: z.number() })
const bucket = z.object({ at: z.number(), calls: z.number(), errors: z.number() })

export interface Page {
  before?: number
  after?: number
  limit: number
}

interface Ordered {
  seq: number
}

interface Source<Row> {
  table: string
  /** What its rows are selected from. */
  from: string
  row: z.ZodType<Row>
}

const EVERY_SEQ: SeqRange = { first: 0, last: Number.MAX_SAFE_INTEGER }
const EVERY_ROW: Condition = { sql: 'TRUE', values: [] }
const CALLS: Source<CallRow> = { table: 'calls', from: 'calls', row: storedCall }
const FRAMES: Source<TrafficFrame> = { table: 'frames', from: FRAMES_WITH_BODIES, row: storedFrame }

function newestFirst(a: Ordered, b: Ordered): number {
  return b.seq - a.seq
}

function slicesOf({ first, last }: SeqRange): SeqRange[] {
  const slices: SeqRange[] = []
  for (let seq = first; seq <= last; seq += SLICE_ROWS) slices.push({ first: seq, last: seq + SLICE_ROWS - 1 })
  return slices
}

/** The operator's questions about the whole journal. Lists are newest first. */
export class JournalSearch {
  readonly #store: Store

  constructor(private readonly journal: Journal) {
    this.#store = journal.store
  }

  async calls(
    filter: string,
    page: Page,
    signal: AbortSignal,
  ): Promise<{ calls: CallRow[]; matching: number; total: number }> {
    await this.journal.flush()
    const total = this.#store.get(counted, 'SELECT COUNT(*) AS count FROM calls')?.count ?? 0
    const condition = conditionOf(parseCallFilter(filter))
    if (!condition) return { calls: this.#page(CALLS, EVERY_ROW, page), matching: total, total }
    const { rows, count } = await this.#scan(CALLS, condition, page, signal)
    return { calls: rows, matching: count, total }
  }

  async frames(
    agent: string | undefined,
    page: Page,
    signal: AbortSignal,
  ): Promise<{ frames: TrafficFrame[]; total: number }> {
    await this.journal.flush()
    if (agent === undefined) {
      const { first, last } = seqRangeOf(this.#store, 'frames')
      return { frames: this.#page(FRAMES, EVERY_ROW, page), total: last && last - first + 1 }
    }
    const { rows, count } = await this.#scan(FRAMES, { sql: 'agent = ?1', values: [agent] }, page, signal)
    return { frames: rows, total: count }
  }

  async unheard(): Promise<CallRow[]> {
    await this.journal.flush()
    return this.#store.all(
      storedCall,
      'SELECT data FROM calls WHERE unheard = 1 ORDER BY seq DESC LIMIT ?',
      MAX_UNHEARD,
    )
  }

  async recentTools(): Promise<string[]> {
    await this.journal.flush()
    const sql = 'SELECT DISTINCT tool FROM (SELECT tool FROM calls ORDER BY seq DESC LIMIT ?)'
    return this.#store.all(z.object({ tool: z.string() }), sql, SLICE_ROWS).map((row) => row.tool)
  }

  async counts(since: number, bucketMs: number): Promise<z.infer<typeof bucket>[]> {
    await this.journal.flush()
    const sql = `SELECT started_at - started_at % CAST(?2 AS INTEGER) AS at, COUNT(*) AS calls, SUM(status = 'error') AS errors
      FROM calls WHERE started_at >= ?1 GROUP BY 1 ORDER BY 1`
    return this.#store.all(bucket, sql, since, bucketMs)
  }

  #page<Row extends Ordered>(
    { from, row }: Source<Row>,
    { sql, values }: Condition,
    page: Page,
    within = EVERY_SEQ,
  ): Row[] {
    const first = Math.max(within.first, (page.after ?? 0) + 1)
    const last = Math.min(within.last, (page.before ?? Infinity) - 1)
    const order = page.after === undefined ? 'DESC' : 'ASC'
    const select = `SELECT * FROM ${from} WHERE ${sql} AND seq BETWEEN ? AND ? ORDER BY seq ${order} LIMIT ?`
    return this.#store.all(row, select, ...values, first, last, page.limit).toSorted(newestFirst)
  }

  async #scan<Row extends Ordered>(
    source: Source<Row>,
    condition: Condition,
    page: Page,
    signal: AbortSignal,
  ): Promise<{ rows: Row[]; count: number }> {
    const counting = `SELECT COUNT(*) AS count FROM ${source.table} WHERE ${condition.sql} AND seq BETWEEN ? AND ?`
    const slices = slicesOf(seqRangeOf(this.#store, source.table))
    const rows: Row[] = []
    let count = 0
    for (const slice of page.after === undefined ? slices.toReversed() : slices) {
      const found = this.#store.get(counted, counting, ...condition.values, slice.first, slice.last)?.count ?? 0
      const limit = page.limit - rows.length
      if (found > 0 && limit > 0) rows.push(...this.#page(source, condition, { ...page, limit }, slice))
      count += found
      await nextTurn()
      signal.throwIfAborted()
    }
    return { rows: rows.toSorted(newestFirst), count }
  }
}
