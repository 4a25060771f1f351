import { Bot, Plug, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button'
import { EmptyState } from '../../ui/states'
import { openLaunchDialog } from '../launch/launch-dialog'
import { openPanel } from '../navigation'

export function NoAgents(): ReactNode {
  const ways = (
    <>
      <Button acts variant="primary" icon={Plug} onClick={() => openPanel('connect')}>
        Connect an agent
      </Button>
      <Button acts icon={SquareTerminal} onClick={() => openLaunchDialog()}>
        Start one here
      </Button>
    </>
  )
  return (
    <EmptyState icon={Bot} title="No agents yet" action={ways}>
      Point any MCP client at this workspace. You will see what each agent works on, and whatever needs you.
    </EmptyState>
  )
}
