import { BY_HOST } from '@shared/events'
import { z } from 'zod'
import type { Store } from '../base/store/database'
import { inSlices } from '../base/store/trim'
import { EXPIRY_MS } from './sessions/session'
import type { Sessions } from './sessions/sessions'

const KEEP_ENDED_MS = 30 * 86_400_000
const MAX_ENDED = 50_000
// A slice blocks the host, and agents are served between slices.
const SLICE = 250

/** Ends the sessions that have been silent for a day. */
export function expireSessions(sessions: Sessions, now: number): void {
  for (const session of sessions.live())
    if (session.origin !== 'guest' && now - session.activeAt >= EXPIRY_MS) sessions.end(session, BY_HOST, 'expired')
}

/** Forgets the oldest ended sessions, with what they were told, except for those that are `needed`. */
export async function forgetOldSessions(
  store: Store,
  now: number,
  signal: AbortSignal,
  needed: readonly string[],
): Promise<void> {
  const surplus = 'SELECT ended_at FROM sessions WHERE ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT 1 OFFSET ?'
  const newestSurplus = store.get(z.object({ ended_at: z.number() }), surplus, MAX_ENDED)?.ended_at ?? 0
  const old = `SELECT id FROM sessions WHERE ended_at <= ? AND id NOT IN (SELECT value FROM json_each(?))
    ORDER BY ended_at LIMIT ?`
  const bounds = [Math.max(newestSurplus, now - KEEP_ENDED_MS), JSON.stringify(needed), SLICE]
  await inSlices(signal, () => {
    store.transaction(() => {
      store.run(`DELETE FROM seen WHERE session IN (${old})`, ...bounds)
      store.run(`DELETE FROM told WHERE session IN (${old})`, ...bounds)
      store.run(`DELETE FROM sessions WHERE id IN (${old})`, ...bounds)
    })
    return store.get(z.object({ id: z.string() }), old, ...bounds) !== undefined
  })
}
