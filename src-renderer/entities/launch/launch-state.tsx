import type { OutputOf } from '@shared/api'
import type { LaunchView } from '@shared/launches'
import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { StatusBadge } from '../../ui/badge'
import './launch.css'

// A change of state is an event. Fresher evidence for the same state is not.
const EVIDENCE_EVERY_MS = 2000

export function useLaunches({ fresh = false } = {}): UseQueryResult<OutputOf<'launches.list'>> {
  return useHostQuery('launches.list', {}, { everyMs: fresh ? EVIDENCE_EVERY_MS : undefined })
}

/** Whether the launch's program runs in a terminal that this window can type into. */
export function isInteractive({ state }: LaunchView): boolean {
  return state === 'working' || state === 'waiting' || state === 'idle'
}

/** The state of an agent that Swarmdeck started. Every view takes it from here. */
export function stateOfLaunch({ state, need, outcome }: LaunchView): string {
  if (need && need !== 'question') return need
  if (state === 'waiting') return 'waits_for_input'
  return state === 'exited' && outcome === 'failed' ? 'failed' : state
}

export function LaunchStatus({ launch, bare }: { launch: LaunchView; bare?: boolean }): ReactNode {
  const { state, need, outcome, exit_code } = launch
  const status = stateOfLaunch(launch)
  if (state !== 'exited' || need) return <StatusBadge bare={bare} status={status} />
  const label = outcome === 'stopped' ? 'Stopped' : exit_code === undefined ? 'Failed' : `Exited ${exit_code}`
  return <StatusBadge bare={bare} status={status} label={label} />
}
