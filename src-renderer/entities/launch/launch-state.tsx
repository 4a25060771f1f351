import type { OutputOf } from '@shared/api'
import type { LaunchView } from '@shared/launches'
import type { Need } from '@shared/steering'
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

/** A need as the status of a badge, which is the same in every view. */
export function statusOfNeed(need: Need): string {
  return need === 'question' ? 'waiting' : need
}

/** Whether the launch's program runs in a terminal that this window can type into. */
export function isInteractive({ state }: LaunchView): boolean {
  return state === 'working' || state === 'waiting' || state === 'idle'
}

export function LaunchStatus({ launch, bare }: { launch: LaunchView; bare?: boolean }): ReactNode {
  const { state, need, outcome, exit_code } = launch
  if (need && need !== 'question') return <StatusBadge bare={bare} status={need} />
  if (state === 'waiting') return <StatusBadge bare={bare} status={state} label="Waits for input" />
  if (state !== 'exited') return <StatusBadge bare={bare} status={state} />
  if (outcome === 'stopped') return <StatusBadge bare={bare} status="stopped" tone="neutral" />
  const label = exit_code === undefined ? 'Failed' : `Exited ${exit_code}`
  return <StatusBadge bare={bare} status={outcome === 'succeeded' ? 'ok' : 'failed'} label={label} />
}
