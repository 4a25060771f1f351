import type { Store } from '../store/database'
import { type Retention, trim } from '../store/trim'

export interface JournalLimits extends Retention {
  /** Of the whole database, most of which is the journal. */
  maxBytes: number
}

const LIMITS: JournalLimits = { maxAgeMs: 30 * 86_400_000, maxRows: 250_000, minRows: 100, maxBytes: 2 ** 30 }
// A request, its answer, and room for progress and for what is not a call.
const FRAMES_PER_CALL = 3

const ENDED = "SELECT seq FROM calls WHERE seq <= ? AND status NOT IN ('waiting', 'running')"

/** Forgets the oldest calls and frames. A call that has not ended always stays. */
export async function trimJournal(store: Store, signal: AbortSignal, limits = LIMITS): Promise<void> {
  const removeCalls = (seq: number): void => {
    store.run(`DELETE FROM frames WHERE call_seq IN (${ENDED})`, seq)
    store.run(`DELETE FROM call_bodies WHERE seq IN (${ENDED})`, seq)
    store.run(`DELETE FROM calls WHERE seq IN (${ENDED})`, seq)
  }
  const removeFrames = (seq: number): void => void store.run('DELETE FROM frames WHERE seq <= ?', seq)
  const crowded = (): boolean => store.usedBytes() > limits.maxBytes
  const maxRows = limits.maxRows * FRAMES_PER_CALL
  // Frames go first when space is short: a call keeps its arguments and its result without them.
  await trim(store, { ...limits, maxRows, table: 'frames', timeColumn: 'at', remove: removeFrames }, signal, crowded)
  await trim(store, { ...limits, table: 'calls', timeColumn: 'started_at', remove: removeCalls }, signal, crowded)
}
