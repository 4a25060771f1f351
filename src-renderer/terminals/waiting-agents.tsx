import type { LaunchView } from '@shared/launches'
import { SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { reveal } from '../shell/navigation'
import { Button } from '../ui/button'
import { Callout } from '../ui/states'
import { Evidence, useLaunches } from './launch-state'
import './terminals.css'

/** The longest wait first. */
export function useWaitingLaunches(): LaunchView[] {
  const launches = useLaunches().data?.launches ?? []
  return launches.filter(({ state }) => state === 'waiting').toSorted((a, b) => a.at - b.at)
}

/** A line for each agent that waits for input, and nothing while none does. */
export function WaitingAgents(): ReactNode {
  return useWaitingLaunches().map((launch) => (
    <Callout
      key={launch.launch}
      tone="warn"
      icon={SquareTerminal}
      action={
        <Button small aria-label={`Answer ${launch.agent}`} onClick={() => reveal('terminal', launch.launch)}>
          Answer
        </Button>
      }
    >
      <p>
        <strong>{launch.agent}</strong> waits for input
      </p>
      <Evidence launch={launch} />
    </Callout>
  ))
}
