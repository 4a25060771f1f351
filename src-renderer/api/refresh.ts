import type { LoggedEvent } from '@shared/events'
import { type Query, QueryClient } from '@tanstack/react-query'
import { useConnection } from './connection'

export const queryClient = new QueryClient({
  defaultOptions: {
    // The host says when something has changed, and it is on this machine whatever the network does.
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always', gcTime: 30_000 },
    mutations: { networkMode: 'always' },
  },
})

// Feels immediate, and turns a burst of a thousand events into one request for each query on screen.
const BATCH_MS = 200
// Calls change all the time, and what is derived from them is read at a glance.
const CALL_BATCH_MS = 1000

// A query may keep the host busy for a tenth of the time, and still follows within a few seconds.
const REST = { factor: 10, longestMs: 3000 }

const restsUntil = new WeakMap<Query, number>()
const changed = new Set<string>()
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
    const subjects = query.queryKey[2]
    const follows = (subject: string): boolean => changed.has(subject) || (subject === '*' && changed.size > 0)
    if (Array.isArray(subjects) && subjects.some(follows)) due.add(query)
  }
  changed.clear()
  for (const query of due) {
    // An answer on its way may predate the change, and cancelling it could starve a slow query. So it is asked again later.
    if (query.state.fetchStatus === 'fetching' || performance.now() < (restsUntil.get(query) ?? 0)) continue
    due.delete(query)
    void askAgain(query)
  }
  if (due.size > 0) schedule()
}

/** Asks again, soon, every query that follows one of these subjects. */
function refresh(...subjects: string[]): void {
  for (const subject of subjects) changed.add(subject)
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
      refresh('call')
    }, CALL_BATCH_MS)
  }
  endCallWatch = callWatchers > 0 ? useConnection.getState().client?.subscribe('calls', {}, wake) : undefined
}

/** Calls are not in the event log, so their feed stands in for the subject `call` while a query follows it. */
export function watchCalls(): () => void {
  if (++callWatchers === 1) rewatchCalls()
  return () => {
    if (--callWatchers === 0) rewatchCalls()
  }
}

function subjectsOf({ kind, data }: LoggedEvent): string[] {
  return [kind.replace(/\..*/, ''), data.session, data.changeset].filter((subject) => typeof subject === 'string')
}

export function followEvents(): void {
  useConnection.subscribe(({ client, wasConnected }, before) => {
    if (before.wasConnected && !wasConnected) queryClient.clear()
    if (!client || client === before.client) return
    client.subscribe('events', {}, ({ events }) => refresh(...events.flatMap(subjectsOf)))
    rewatchCalls()
    void queryClient.invalidateQueries()
  })
}
