import { Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import { reconnectNow, useConnection } from '../../api/connection'
import { desktop } from '../../api/desktop'
import { Bar } from '../../ui/bar'
import { Button } from '../../ui/button'

export function HostLostBar(): ReactNode {
  const lost = useConnection((state) => state.status !== 'connected')
  if (!lost) return null
  return (
    <Bar
      tone="danger"
      icon={Unplug}
      action={
        <Button small onClick={reconnectNow}>
          {desktop ? 'Start the host' : 'Try now'}
        </Button>
      }
    >
      <strong>The host is lost.</strong> This is what it last said. The window reconnects by itself when the host is
      back.
    </Bar>
  )
}
