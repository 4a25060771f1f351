import type { callTopics } from '@shared/api/calls'
import type { hostTopics } from '@shared/api/host'
import type { FeedsOf } from '@shared/api/method'
import type { CallRow, TrafficFrame } from '@shared/calls'
import type { CallTable } from '../../base/calls/call-table'
import type { Log } from '../../base/process/log'
import type { EventLog } from '../../base/store/event-log'
import { BATCH_MS, follow } from './follow'

// A call's details carry all its output, so they come less often.
const DETAILS_MS = 250
// A batch this large replaces every row in sight. Nobody reads that ten times a second, and each paint costs.
const FLOOD = { calls: 20, everyMs: 300 }
const MAX_EVENTS = 1000
const MAX_CALLS = 2000
const MAX_FRAMES = 200

/** The live streams of calls, frames and events. None is ever waited for, and none queues without bound. */
export function liveFeeds(
  calls: CallTable,
  events: EventLog,
  log: Log,
): FeedsOf<typeof callTopics & typeof hostTopics> {
  return {
    events({ after = events.latestSeq() }, subscriber) {
      let seq = after
      const flush = (): boolean => {
        const batch = events.after(seq, MAX_EVENTS)
        seq = batch.at(-1)?.seq ?? seq
        if (batch.length > 0) subscriber.push({ events: batch })
        return batch.length === MAX_EVENTS
      }
      follow(subscriber, log, { source: events.appended, flush })()
    },

    calls(_, subscriber) {
      const changed = new Set<CallRow>()
      let skipped = false
      let flooded = false
      follow(subscriber, log, {
        everyMs: () => (flooded ? FLOOD.everyMs : BATCH_MS),
        source: calls.changed,
        note({ row }) {
          if (changed.size < MAX_CALLS) changed.add(row)
          else skipped ||= !changed.has(row)
          return true
        },
        flush() {
          subscriber.push({ calls: [...changed], skipped })
          flooded = changed.size >= FLOOD.calls
          changed.clear()
          skipped = false
        },
      })
    },

    call({ id }, subscriber) {
      const flush = (): void => subscriber.push(calls.details(id))
      flush()
      follow(subscriber, log, {
        source: calls.changed,
        note: (call) => call.id === id,
        flush,
        everyMs: () => DETAILS_MS,
      })
    },

    traffic(_, subscriber) {
      let frames: TrafficFrame[] = []
      let skipped = 0
      follow(subscriber, log, {
        source: calls.journal.framed,
        note(frame) {
          if (frames.length < MAX_FRAMES) frames.push(frame)
          else skipped++
          return true
        },
        flush() {
          subscriber.push({ frames, skipped })
          frames = []
          skipped = 0
        },
      })
    },
  }
}
