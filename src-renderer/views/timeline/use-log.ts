import type { OperatorClient } from '@shared/api/client'
import { type Happening, readEvent } from '@shared/event-kinds'
import type { LoggedEvent } from '@shared/events'
import { MOST_STANDING, momentAt } from '@shared/timeline/moment'
import { MOST_EVENTS } from '@shared/timeline/run'
import { useEffect, useState } from 'react'
import { useConnection } from '../../api/connection'
import { isWorthTelling } from './story'

/** A stretch of the event log. */
export interface Log {
  happenings: readonly Happening[]
  /** The earlier events that the state at its start rests on. */
  standing: readonly Happening[]
  hasEarlier: boolean
}

// The whole view is worked out again for each batch.
const BATCH_MS = 400
const PAGE = 2000

function bounded(log: Log): Log {
  // Dropping a tenth at a time keeps this rare.
  if (log.happenings.length <= MOST_EVENTS * 1.1) return log
  const before = momentAt([...log.standing, ...log.happenings.slice(0, -MOST_EVENTS)], Infinity)
  return {
    happenings: log.happenings.slice(-MOST_EVENTS),
    standing: before.standing().slice(-MOST_STANDING),
    hasEarlier: true,
  }
}

async function follow(
  client: OperatorClient,
  until: number | undefined,
  signal: AbortSignal,
  show: (log: Log) => void,
): Promise<void> {
  const {
    latest,
    events: [oldest],
  } = await client.request('events.list', { limit: 1 }, signal)
  const end = Math.min(until ?? latest, latest)
  let after = Math.max(0, end - MOST_EVENTS)
  const standing = await client.request('events.standing', { seq: after }, signal)
  let log: Log = { happenings: [], standing: standing.map(readEvent), hasEarlier: (oldest?.seq ?? Infinity) <= after }
  let arrived: Happening[] = []
  let at = 0
  let timer: number | undefined
  const take = (events: readonly LoggedEvent[]): void => {
    // The axis needs times in order, even if the clock was set back.
    for (const event of events.filter(isWorthTelling))
      arrived.push(readEvent({ ...event, at: (at = Math.max(at, event.at)) }))
  }
  const flush = (): void => {
    log = bounded({ ...log, happenings: log.happenings.concat(arrived) })
    arrived = []
    timer = undefined
    if (!signal.aborted) show(log)
  }
  while (after < end) {
    const { events } = await client.request('events.list', { after, limit: Math.min(PAGE, end - after) }, signal)
    take(events)
    after = events.at(-1)?.seq ?? end
  }
  flush()
  if (until !== undefined || signal.aborted) return
  const stop = client.subscribe('events', { after }, ({ events }) => {
    take(events)
    timer ??= window.setTimeout(flush, BATCH_MS)
  })
  signal.addEventListener('abort', stop)
}

/** The stretch that ends with the event `until`; without it the newest, and all that follows. It stays while the host is lost. */
export function useLog(until: number | undefined): { log?: Log; error?: unknown } {
  const client = useConnection((state) => state.client)
  const [state, setState] = useState<{ until?: number; log?: Log; error?: unknown }>({})
  useEffect(() => {
    if (!client) return undefined
    const ended = new AbortController()
    follow(client, until, ended.signal, (log) => setState({ until, log })).catch(
      (error: unknown) =>
        ended.signal.aborted || setState((known) => (known.log && known.until === until ? known : { until, error })),
    )
    return () => ended.abort()
  }, [client, until])
  return state.until === until ? state : {}
}
