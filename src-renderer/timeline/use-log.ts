import type { OperatorClient } from '@shared/api/client'
import type { LoggedEvent } from '@shared/events'
import { type Happening, readEvent } from '@shared/timeline/happening'
import { trimLog } from '@shared/timeline/moment'
import { MOST_EVENTS } from '@shared/timeline/run'
import { useEffect, useState } from 'react'
import { useConnection } from '../api/connection'

export interface Log {
  happenings: readonly Happening[]
  /** Older events exist, and are not here. */
  partial: boolean
}

// The whole view is worked out again for each batch.
const BATCH_MS = 400
// Trimming in steps keeps it rare.
const SLACK = MOST_EVENTS / 10

async function follow(client: OperatorClient, signal: AbortSignal, show: (log: Log) => void): Promise<void> {
  const { latest } = await client.request('events.list', { limit: 1 }, signal)
  let after = Math.max(0, latest - MOST_EVENTS)
  let log: Log = { happenings: [], partial: after > 0 }
  let arrived: Happening[] = []
  let at = 0
  let timer: number | undefined
  const take = (events: readonly LoggedEvent[]): void => {
    // The axis needs times in order, even if the clock was set back.
    for (const event of events) arrived.push(readEvent({ ...event, at: (at = Math.max(at, event.at)) }))
  }
  const flush = (): void => {
    const all = log.happenings.concat(arrived)
    log =
      all.length > MOST_EVENTS + SLACK
        ? { happenings: trimLog(all, MOST_EVENTS - SLACK), partial: true }
        : { ...log, happenings: all }
    arrived = []
    timer = undefined
    if (!signal.aborted) show(log)
  }
  while (after < latest) {
    const { events } = await client.request('events.list', { after, limit: 2000 }, signal)
    take(events)
    after = events.at(-1)?.seq ?? latest
  }
  flush()
  signal.throwIfAborted()
  const stop = client.subscribe('events', { after }, ({ events }) => {
    take(events)
    timer ??= window.setTimeout(flush, BATCH_MS)
  })
  signal.addEventListener('abort', stop)
}

/** The newest events of the log, and those that follow. What was known stays while the host is lost. */
export function useLog(): { log?: Log; error?: unknown } {
  const client = useConnection((state) => state.client)
  const [state, setState] = useState<{ log?: Log; error?: unknown }>({})
  useEffect(() => {
    if (!client) return undefined
    const ended = new AbortController()
    follow(client, ended.signal, (log) => setState({ log })).catch(
      (error: unknown) => ended.signal.aborted || setState((known) => ({ ...known, error })),
    )
    return () => ended.abort()
  }, [client])
  return state
}
