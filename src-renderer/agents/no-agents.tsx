import { Bot, Plug } from 'lucide-react'
import type { ReactNode } from 'react'
import { openPanel } from '../shell/panels'
import { Button } from '../ui/button'
import { EmptyState } from '../ui/states'

export function NoAgents(): ReactNode {
  const connect = (
    <Button acts variant="primary" icon={Plug} onClick={() => openPanel('connect')}>
      Connect an agent
    </Button>
  )
  return (
    <EmptyState icon={Bot} title="No agents yet" action={connect}>
      Point any MCP client at this workspace. You will see what each agent works on, and whatever needs you.
    </EmptyState>
  )
}
