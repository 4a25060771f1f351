import type { callTopics } from '@shared/api/calls'
import type { hostTopics } from '@shared/api/host'
import type { FeedsOf, Subscriber } from '@shared/api/method'
import type { CallRow, TrafficFrame } from '@shared/calls'
import type { Signal } from '@shared/signal'
import type { CallTable } from '../../base/calls/call-table'
import type { Log } from '../../base/process/log'
import type { EventLog } from '../../base/store/event-log'

// Ten paints a second look live. A call's details carry all its output, so they come less often.
const BATCH_MS = 100
const DETAILS_MS = 250
// A batch this large replaces every row in sight. Nobody reads that ten times a second, and each paint costs.
const FLOOD = { calls: 20, everyMs: 300 }
const MAX_EVENTS = 1000
const MAX_CALLS = 2000
const MAX_FRAMES = 200

interface Feed<Change> {
  source: Signal<Change>
  /** Runs on an agent's time, so it only takes note. Returns false for a change that is of no interest. */
  note?(change: Change): boolean
  /** Returns true if there is more to send. */
  flush(): boolean | void
  everyMs?: () => number
}

/** The live streams of calls, frames and events. None is ever waited for, and none queues without bound. */
export function liveFeeds(
  calls: CallTable,
  events: EventLog,
  log: Log,
): FeedsOf<typeof callTopics & typeof hostTopics> {
  function follow<Change>(subscriber: Subscriber<never>, feed: Feed<Change>): () => void {
    let timer: NodeJS.Timeout | undefined
    const wake = (): void => void (timer ??= setTimeout(send, feed.everyMs?.() ?? BATCH_MS))
    const send = (): void => {
      timer = undefined
      try {
        if (subscriber.congested() || feed.flush()) wake()
      } catch (error) {
        log.error('A feed could not be sent.', error)
      }
    }
    const stop = feed.source.listen((change) => (feed.note?.(change) ?? true) && wake())
    subscriber.signal.addEventListener('abort', () => {
      stop()
      clearTimeout(timer)
    })
    return wake
  }

  return {
    events({ after = events.latestSeq() }, subscriber) {
      let seq = after
      const flush = (): boolean => {
        const batch = events.after(seq, MAX_EVENTS)
        seq = batch.at(-1)?.seq ?? seq
        if (batch.length > 0) subscriber.push({ events: batch })
        return batch.length === MAX_EVENTS
      }
      follow(subscriber, { source: events.appended, flush })()
    },

    calls(_, subscriber) {
      const changed = new Set<CallRow>()
      let skipped = false
      let flooded = false
      follow(subscriber, {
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
      follow(subscriber, { source: calls.changed, note: (call) => call.id === id, flush, everyMs: () => DETAILS_MS })
    },

    traffic(_, subscriber) {
      let frames: TrafficFrame[] = []
      let skipped = 0
      follow(subscriber, {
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
