import { type CallRow, isLive } from '@shared/calls'
import { Ban } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { askHost } from '../../api/connection'
import { Button } from '../../ui/button'
import { toastError } from '../../ui/toast'

interface CallsViewState {
  filter: string
  rawTraffic: boolean
  /** The tab of a call's details. It stays as one moves from call to call. */
  tab: 'summary' | 'result' | 'difference' | 'frames'
}

/** Kept while another view is shown. */
export const useCallsView = create<CallsViewState>(() => ({ filter: '', rawTraffic: false, tab: 'summary' }))

/** A land that was stopped is an `ok` call, but "stopped" is what the operator wants to read. */
export function stateOf({ status, outcome }: CallRow): string {
  return isLive(status) || status === 'cancelled' ? status : (outcome ?? status)
}

/** The operator's own cancel is a call too, which runs until its target has ended. */
export function isCancellable({ status, tool }: CallRow): boolean {
  return isLive(status) && tool !== 'calls.cancel'
}

/** The calls that were asked to end, and have not yet. */
const useCancelling = create<ReadonlySet<string>>(() => new Set())

export function cancelCalls(ids: readonly string[]): void {
  useCancelling.setState((now) => new Set([...now, ...ids]), true)
  for (const id of ids) {
    void askHost('calls.cancel', { id })
      .catch(toastError)
      .finally(() => useCancelling.setState((now) => new Set([...now].filter((other) => other !== id)), true))
  }
}

export function CancelButton({ ids, label = 'Cancel' }: { ids: readonly string[]; label?: string }): ReactNode {
  const busy = useCancelling((now) => ids.every((id) => now.has(id)))
  return (
    <Button small acts icon={Ban} busy={busy} onClick={() => cancelCalls(ids)}>
      {label}
    </Button>
  )
}
