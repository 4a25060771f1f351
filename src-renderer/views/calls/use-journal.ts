import { codeOf } from '@shared/failure'
import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { useConnection } from '../../api/connection'
import {
  type Numbered,
  type Pace,
  PAGE_ROWS,
  type RowWindow,
  windowOf,
  withLive,
  withNewer,
  withOlder,
} from './row-window'

interface Page {
  before?: number
  after?: number
  limit?: number
}

interface Source<Row> {
  /** Changes when other rows are wanted. */
  key: string
  list: (page: Page, signal: AbortSignal) => Promise<Row[]>
  belongs: (row: Row) => boolean
  /** Such a row may be out of date once the feed has skipped. */
  mayChange?: (row: Row) => boolean
}

export interface Journal<Row> {
  /** Missing until the first answer. */
  window?: RowWindow<Row>
  error?: unknown
  pace: Pace
  setPace: (pace: Pace) => void
  /** For the host's live feed. */
  receive: (rows: readonly Row[], skipped: boolean) => void
  /** Moves the window to this row. */
  goTo: (seq: number) => void
  /** What a `List` needs to follow the tail and to page. */
  paging: { following: boolean; onFollow: (following: boolean) => void; onNearStart: () => void; onNearEnd: () => void }
}

const ROWS_AFTER_TARGET = 50

/** A bounded, live window on a journal of any length. */
export function useJournal<Row extends Numbered>({ key, list, belongs, mayChange }: Source<Row>): Journal<Row> {
  const client = useConnection((state) => state.client)
  const [window, setWindow] = useState<RowWindow<Row>>()
  const [error, setError] = useState<unknown>()
  const [pace, setOwnPace] = useState<Pace>('following')
  /** A search takes many turns, so its answer may lack what was pushed `meanwhile`. */
  const loading = useRef<{ request: AbortController; meanwhile: Row[] }>(undefined)

  async function load(
    page: Page,
    take: (rows: Row[], now?: RowWindow<Row>) => RowWindow<Row> | undefined,
  ): Promise<void> {
    loading.current?.request.abort()
    const own = (loading.current = { request: new AbortController(), meanwhile: [] })
    try {
      const rows = await list({ limit: PAGE_ROWS, ...page }, own.request.signal)
      if (loading.current !== own) return
      const atTail = page.before === undefined && page.after === undefined
      setWindow((now) => {
        const taken = take(rows, now)
        return taken ? withLive(taken, own.meanwhile, belongs, atTail ? 'following' : pace) : now
      })
      setError(undefined)
    } catch (failure) {
      if (loading.current === own && codeOf(failure) !== 'host_lost') setError(failure)
    } finally {
      if (loading.current === own) loading.current = undefined
    }
  }

  const loadTail = (): void => void load({}, (rows) => windowOf(rows, false))
  const restart = useEffectEvent(() => {
    setOwnPace((now) => (now === 'paused' ? now : 'following'))
    loadTail()
  })
  // oxlint-disable-next-line react/set-state-in-effect -- other rows, or another host, begin at the tail
  useEffect(() => client && restart(), [client, key])

  function setPace(next: Pace): void {
    setOwnPace(next)
    if (next === 'following' && (window?.hasNewer || pace === 'paused' || error)) loadTail()
  }

  function extend(page: Page, join: typeof withOlder): void {
    // The window may have moved on meanwhile, and the page would then leave a gap.
    const adjoins = ({ rows }: RowWindow<Row>): boolean =>
      page.before === rows[0]?.seq || page.after === rows.at(-1)?.seq
    if (!loading.current) void load(page, (rows, now) => (now && adjoins(now) ? join(now, rows) : undefined))
  }

  function catchUp(): void {
    if (loading.current) return
    if (pace === 'following') return loadTail()
    if (!mayChange || !window?.rows.some(mayChange)) return
    const page = { after: (window.rows[0]?.seq ?? 1) - 1, limit: window.rows.length }
    void load(page, (rows) => ({ ...window, rows: rows.toReversed(), hasNewer: true }))
  }

  return {
    window,
    error,
    pace,
    setPace,
    receive(rows, skipped) {
      loading.current?.meanwhile.push(...rows)
      setWindow((now) => now && withLive(skipped ? { ...now, hasNewer: true } : now, rows, belongs, pace))
      if (skipped) catchUp()
    },
    goTo(seq) {
      setOwnPace('reading')
      void load({ before: seq + ROWS_AFTER_TARGET }, (rows) => windowOf(rows, true))
    },
    paging: {
      following: pace === 'following',
      onFollow(following) {
        if (pace !== 'paused' && !(following && window?.hasNewer)) setOwnPace(following ? 'following' : 'reading')
      },
      onNearStart() {
        if (window?.hasOlder) extend({ before: window.rows[0]?.seq }, withOlder)
      },
      onNearEnd() {
        if (window?.hasNewer && pace === 'reading') extend({ after: window.rows.at(-1)?.seq }, withNewer)
      },
    },
  }
}
