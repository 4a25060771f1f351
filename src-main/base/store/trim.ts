import { setImmediate as nextTurn } from 'node:timers/promises'
import { z } from 'zod'
import type { Store } from './database'

// A few milliseconds of deleting, between which agents are served.
const SLICE_ROWS = 250

export interface SeqRange {
  first: number
  last: number
}

const seqRow = z.object({ seq: z.number().nullable() })
const seqRange = z.object({ first: z.number(), last: z.number() })

/** The lowest and highest `seq` of a table. Both are 0 while it is empty. */
export function seqRangeOf(store: Store, table: string): SeqRange {
  const sql = `SELECT COALESCE((SELECT MIN(seq) FROM ${table}), 0) AS first, COALESCE((SELECT MAX(seq) FROM ${table}), 0) AS last`
  return store.get(seqRange, sql) ?? { first: 0, last: 0 }
}

/** How much of a table of history is kept. */
export interface Retention {
  maxAgeMs: number
  maxRows: number
  /** The newest rows stay, however old or large. */
  minRows: number
}

/** A table of history, in the order of its column `seq`. */
interface Trimmed extends Retention {
  table: string
  timeColumn: string
  /** Deletes the rows up to `seq`, with all that belongs to them. It makes its own transaction if it needs one. */
  remove(seq: number): void | Promise<void>
}

/** Deletes the oldest rows, slice by slice, for as long as they are too old or too many, or `crowded` holds. */
export async function trim(
  store: Store,
  trimmed: Trimmed,
  signal: AbortSignal,
  crowded = (): boolean => false,
): Promise<void> {
  const { table, timeColumn, maxAgeMs, maxRows, minRows } = trimmed
  const lastDue = `SELECT MAX(seq) AS seq FROM ${table} WHERE seq > ? AND seq <= ? AND (seq <= ? OR ${timeColumn} < ?)`
  const { first, last } = seqRangeOf(store, table)
  const end = last - minRows
  for (let done = first - 1; done < end && !signal.aborted; await nextTurn()) {
    const next = store.get(seqRow, `SELECT MIN(seq) AS seq FROM ${table} WHERE seq > ?`, done)
    const sliceEnd = Math.min((next?.seq ?? end) + SLICE_ROWS, end)
    const surplus = crowded() ? end : last - maxRows
    const due = store.get(seqRow, lastDue, done, sliceEnd, surplus, Date.now() - maxAgeMs)?.seq
    if (!due) return
    await trimmed.remove(due)
    done = due
  }
}

/** Repeats `slice` for as long as it answers that there may be more to do, and lets the host work in between. */
export async function inSlices(signal: AbortSignal, slice: () => boolean | Promise<boolean>): Promise<void> {
  while (!signal.aborted && (await slice())) await nextTurn()
}
