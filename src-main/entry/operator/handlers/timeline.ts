import { setImmediate as nextTurn } from 'node:timers/promises'
import type { LoggedEvent } from '@shared/events'
import { StandingEvents } from '@shared/timeline/moment'
import { Tally } from '@shared/timeline/tally'
import type { EventLog } from '../../../base/store/event-log'
import type { Handlers } from '../dispatcher'

// A page is read in a few milliseconds, so going through a long log holds up no agent.
const PAGE = 500

interface Fold {
  seq: number
  add(event: LoggedEvent): void
}

export function timelineHandlers(events: EventLog): Handlers {
  async function advance(fold: Fold, until: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted()
      const page = events.after(fold.seq, PAGE).filter(({ seq }) => seq <= until)
      for (const event of page) fold.add(event)
      if (page.length < PAGE) return
      await nextTurn()
    }
  }

  const tally = new Tally()
  // Most requests are for a later moment than the last, so the last fold is kept. One request at a time may use it.
  let spare: StandingEvents | undefined
  return {
    'changesets.counts': (span, { signal }) => advance(tally, Infinity, signal).then(() => tally.counts(span)),
    'overlaps.hot': (_, { signal }) => advance(tally, Infinity, signal).then(() => tally.hotFiles()),
    async 'events.standing'({ seq }, { signal }) {
      const fold = spare && spare.seq <= seq ? spare : new StandingEvents()
      spare = undefined
      await advance(fold, seq, signal).finally(() => (spare = fold))
      return fold.list()
    },
  }
}
