import { setImmediate as nextTurn } from 'node:timers/promises'
import { Tally } from '@shared/timeline/tally'
import type { Core } from './core'
import type { Part } from './part'

// A page is read in a few milliseconds, so catching up with a long log holds up no agent.
const PAGE = 1000

export function wireTimeline({ events }: Core): Part {
  const tally = new Tally()
  let counted = 0
  async function upToDate(signal: AbortSignal): Promise<Tally> {
    for (;;) {
      signal.throwIfAborted()
      const page = events.after(counted, PAGE)
      for (const event of page) tally.add(event)
      counted = page.at(-1)?.seq ?? counted
      if (page.length < PAGE) return tally
      await nextTurn()
    }
  }
  return {
    handlers: {
      'changesets.counts': async (span, { signal }) => (await upToDate(signal)).counts(span),
      'overlaps.hot': async (_, { signal }) => (await upToDate(signal)).hotFiles(),
    },
  }
}
