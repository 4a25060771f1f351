import { setImmediate as nextTurn } from 'node:timers/promises'
import { z } from 'zod'
import type { Store } from '../store/database'
import { type Retention, seqRangeOf, trim } from '../store/trim'

export interface JournalLimits extends Retention {
  maxBytes: number
}

const LIMITS: JournalLimits = { maxAgeMs: 30 * 86_400_000, maxRows: 250_000, minRows: 100, maxBytes: 2 ** 30 }
// A request, its answer, and room for progress and for what is not a call.
const FRAMES_PER_CALL = 3

const ENDED = "SELECT seq FROM calls WHERE seq <= ? AND status NOT IN ('waiting', 'running')"

type Table = 'calls' | 'frames'

// The columns that may be long. A row's other columns and its indexes take about ROW_BYTES.
const LENGTHS: Record<Table, string> = {
  calls: `octet_length(search) + octet_length(data) + (SELECT TOTAL(octet_length(arguments)) + TOTAL(octet_length(result))
    + TOTAL(octet_length(text)) + TOTAL(octet_length(lines)) FROM call_bodies WHERE seq = calls.seq)`,
  frames: 'octet_length(text)',
}
const ROW_BYTES = 120
const SLICE_ROWS = 2000

function bytesOf(store: Store, table: Table, first: number, last: number): number {
  const sql = `SELECT TOTAL(${LENGTHS[table]} + ${ROW_BYTES}) AS bytes FROM ${table} WHERE seq BETWEEN ? AND ?`
  return store.get(z.object({ bytes: z.number() }), sql, first, last)?.bytes ?? 0
}

/** Measured slice by slice, between which agents are served. */
async function journalBytes(store: Store, signal: AbortSignal): Promise<number> {
  let bytes = 0
  for (const table of ['calls', 'frames'] as const) {
    const { first, last } = seqRangeOf(store, table)
    for (let seq = first; seq <= last && !signal.aborted; seq += SLICE_ROWS, await nextTurn())
      bytes += bytesOf(store, table, seq, seq + SLICE_ROWS - 1)
  }
  return bytes
}

/** Forgets the oldest calls and frames. A call that has not ended always stays. */
export async function trimJournal(store: Store, signal: AbortSignal, limits = LIMITS): Promise<void> {
  // A journal is no larger than its database, so it seldom needs measuring.
  let bytes = store.usedBytes() > limits.maxBytes ? await journalBytes(store, signal) : 0
  const remover =
    (table: Table, ...statements: string[]) =>
    (seq: number): void => {
      bytes -= bytesOf(store, table, 0, seq)
      for (const sql of statements) store.run(sql, seq)
      bytes += bytesOf(store, table, 0, seq)
    }
  const removeFrames = remover('frames', 'DELETE FROM frames WHERE seq <= ?')
  const removeCalls = remover(
    'calls',
    `DELETE FROM frames WHERE call_seq IN (${ENDED})`,
    `DELETE FROM call_bodies WHERE seq IN (${ENDED})`,
    `DELETE FROM calls WHERE seq IN (${ENDED})`,
  )
  const crowded = (): boolean => bytes > limits.maxBytes
  const maxRows = limits.maxRows * FRAMES_PER_CALL
  // Frames go first when space is short: a call keeps its arguments and its result without them.
  await trim(store, { ...limits, maxRows, table: 'frames', timeColumn: 'at', remove: removeFrames }, signal, crowded)
  await trim(store, { ...limits, table: 'calls', timeColumn: 'started_at', remove: removeCalls }, signal, crowded)
}
