import type { Digest } from '@shared/api/attention'
import type { UseQueryResult } from '@tanstack/react-query'
import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import { askHost, useCanAct } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { toastError } from '../../ui/toast'

// After this long with no key or click, the operator has left, and the next visit is a new look.
const AWAY_MS = 30 * 60_000

/** While the operator stays, the Overview counts from the look before this visit, though the host's mark moves on. */
const useVisit = create<{ since?: number }>(() => ({}))
let lookedAt = 0
let away: number | undefined

function stay(): void {
  clearTimeout(away)
  away = window.setTimeout(() => useVisit.setState({ since: undefined }), AWAY_MS)
}
addEventListener('pointerdown', stay)
addEventListener('keydown', stay)

function newestOf({ landed, unlanded, failed, no_change, asked }: Digest): number {
  const times = [
    ...[landed, unlanded, failed, no_change].map(([newest]) => newest?.at ?? 0),
    ...asked.map(({ asked_at }) => asked_at),
  ]
  return Math.max(...times)
}

/** Counts from now on. */
export function markSeen(): void {
  const since = Date.now()
  askHost('attention.looked', {}).then(() => useVisit.setState({ since }), toastError)
}

/** What has happened since the last look. A window that is merely open is no look: it takes a key or a click. */
export function useDigest(): UseQueryResult<Digest> {
  const { since } = useVisit()
  const canAct = useCanAct()
  const query = useHostQuery('attention.since', { since }, { keepPrevious: true })
  const look = useEffectEvent(() => {
    const digest = query.data
    // The command is journalled, so it is sent only when there is news.
    if (!canAct || !digest || query.isPlaceholderData || newestOf(digest) <= lookedAt) return
    lookedAt = Date.now()
    useVisit.setState({ since: digest.since })
    askHost('attention.looked', {}).catch(toastError)
  })
  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => look(), { signal: listening.signal })
    return () => listening.abort()
  }, [])
  return query
}
