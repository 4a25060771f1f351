import { type Retention, trim } from '../store/trim'
import type { Journal } from './journal'

interface JournalLimits extends Retention {
  maxBytes: number
}

const LIMITS: JournalLimits = { maxAgeMs: 30 * 86_400_000, maxRows: 250_000, minRows: 100, maxBytes: 2 ** 30 }
// A request, its answer, and room for progress and for what is not a call.
const FRAMES_PER_CALL = 3

/** Forgets the oldest calls and frames. A call that has not ended always stays. */
export async function trimJournal(journal: Journal, signal: AbortSignal, limits = LIMITS): Promise<void> {
  const { store } = journal
  const removeCalls = (seq: number): Promise<void> => {
    const ended = `(SELECT seq FROM calls WHERE seq <= ${seq} AND status NOT IN ('waiting', 'running'))`
    return journal.run(`DELETE FROM frames WHERE call_seq IN ${ended};
      DELETE FROM call_bodies WHERE seq IN ${ended}; DELETE FROM calls WHERE seq IN ${ended}`)
  }
  const removeFrames = (seq: number): Promise<void> => journal.run(`DELETE FROM frames WHERE seq <= ${seq}`)
  const crowded = (): boolean => store.usedBytes() > limits.maxBytes
  const maxRows = limits.maxRows * FRAMES_PER_CALL
  // Frames go first when space is short: a call keeps its arguments and its result without them.
  await trim(store, { ...limits, maxRows, table: 'frames', timeColumn: 'at', remove: removeFrames }, signal, crowded)
  await trim(store, { ...limits, table: 'calls', timeColumn: 'started_at', remove: removeCalls }, signal, crowded)
}
