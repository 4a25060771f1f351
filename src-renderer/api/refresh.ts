import { cuesOf } from '@shared/api/method'
import { type Query, QueryClient } from '@tanstack/react-query'
import { useConnection } from './connection'

export const queryClient = new QueryClient({
  defaultOptions: {
    // The host says when something has changed. The host is on this machine, so a lost network pauses nothing.
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always', gcTime: 30_000 },
    mutations: { networkMode: 'always' },
  },
})

// This delay feels immediate, and turns a burst of a thousand events into one request for each query on screen.
const BATCH_MS = 200
// Calls change all the time, and what is derived from them is read at a glance.
const CALL_BATCH_MS = 1000

// A query may keep the host busy for a tenth of the time, and still follows within a few seconds.
const REST = { factor: 10, longestMs: 3000 }

const restsUntil = new WeakMap<Query, number>()
const cued = new Set<string>()
const due = new Set<Query>()
let timer: number | undefined

function schedule(): void {
  timer ??= window.setTimeout(flush, BATCH_MS)
}

async function askAgain(query: Query): Promise<void> {
  const began = performance.now()
  await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true })
  const now = performance.now()
  restsUntil.set(query, now + Math.min(REST.longestMs, (now - began) * REST.factor))
}

function flush(): void {
  timer = undefined
  for (const query of queryClient.getQueryCache().getAll()) {
    const cues = query.queryKey[2]
    if (Array.isArray(cues) && cues.some((cue: string) => cued.has(cue))) due.add(query)
  }
  cued.clear()
  for (const query of due) {
    // An answer on its way may predate the change, and cancelling it could starve a slow query. So it is asked again later.
    if (query.state.fetchStatus === 'fetching' || performance.now() < (restsUntil.get(query) ?? 0)) continue
    due.delete(query)
    void askAgain(query)
  }
  if (due.size > 0) schedule()
}

/** Asks again, soon, every query that these cues make stale. */
function refresh(cues: string[]): void {
  for (const cue of cues) cued.add(cue)
  schedule()
}

let callWatchers = 0
let endCallWatch: (() => void) | undefined

function rewatchCalls(): void {
  endCallWatch?.()
  let pending: number | undefined
  const wake = (): void => {
    pending ??= window.setTimeout(() => {
      pending = undefined
      refresh(['call'])
    }, CALL_BATCH_MS)
  }
  endCallWatch = callWatchers > 0 ? useConnection.getState().client?.subscribe('calls', {}, wake) : undefined
}

/** Calls are not in the event log, so their feed gives the cue `call` for as long as a query needs that cue. */
export function watchCalls(): () => void {
  if (++callWatchers === 1) rewatchCalls()
  return () => {
    if (--callWatchers === 0) rewatchCalls()
  }
}

/** Keeps every query fresh, and hands each failure of a `useHostCommand` that is not quiet to `reportFailure`. */
export function followHost(reportFailure: (error: Error) => void): void {
  queryClient.setMutationDefaults(['reported'], { onError: reportFailure })
  useConnection.subscribe(({ client, wasConnected }, before) => {
    if (before.wasConnected && !wasConnected) queryClient.clear()
    if (!client || client === before.client) return
    client.subscribe('events', {}, ({ events }) => refresh(events.flatMap(cuesOf)))
    rewatchCalls()
    void queryClient.invalidateQueries()
  })
}
