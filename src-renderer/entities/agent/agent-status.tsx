import type { ReactNode } from 'react'
import { StatusBadge } from '../../ui/badge'
import { LaunchStatus } from '../launch/launch-state'
import type { RosterEntry } from './roster'

export function AgentStatus({ entry, bare }: { entry: RosterEntry; bare?: boolean }): ReactNode {
  const { state, launch, agent } = entry
  return launch && !agent?.revoked ? (
    <LaunchStatus bare={bare} launch={launch} />
  ) : (
    <StatusBadge bare={bare} status={state} />
  )
}
