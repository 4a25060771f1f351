import type { ReactNode } from 'react'
import { StatusBadge } from '../../ui/badge'
import { LaunchStatus, stateOfLaunch } from '../launch/launch-state'
import type { RosterEntry } from './roster'

export function AgentStatus({ entry, bare }: { entry: RosterEntry; bare?: boolean }): ReactNode {
  const { state, launch } = entry
  return launch && state === stateOfLaunch(launch) ? (
    <LaunchStatus bare={bare} launch={launch} />
  ) : (
    <StatusBadge bare={bare} status={state} />
  )
}
