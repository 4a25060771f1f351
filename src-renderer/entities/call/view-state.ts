import { create } from 'zustand'

interface CallsViewState {
  filter: string
  rawTraffic: boolean
  /** The tab of a call's details. It stays as one moves from call to call. */
  tab: 'summary' | 'result' | 'difference' | 'frames'
}

/** Kept while another view is shown. */
export const useCallsView = create<CallsViewState>(() => ({ filter: '', rawTraffic: false, tab: 'summary' }))
