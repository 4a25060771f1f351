import { QueryClientProvider } from '@tanstack/react-query'
import { Link2Off, Unplug } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import { type ReactNode, useEffect } from 'react'
import { reconnectNow, useConnection } from '../api/connection'
import { useDesktopState } from '../api/desktop'
import { queryClient } from '../api/refresh'
import { Button } from '../ui/button'
import { runKey } from '../ui/commands'
import { EmptyState, Loading } from '../ui/states'
import { Toasts } from '../ui/toast'
import './app.css'
import { Boundary } from './boundary'
import { FirstRun } from './first-run'
import { Workbench } from './workbench'

function Screen(): ReactNode {
  const { status, problem, wasConnected } = useConnection()
  const state = useDesktopState()
  if (wasConnected) return <Workbench />
  if (state && state.workspace === undefined) return <FirstRun {...state} />
  return (
    <main className="fill">
      {status === 'connecting' && <Loading />}
      {status === 'lost' && (
        <EmptyState
          icon={Unplug}
          title="The host does not answer"
          action={<Button onClick={reconnectNow}>Try again</Button>}
        >
          {problem}
        </EmptyState>
      )}
      {status === 'refused' && (
        <EmptyState icon={Link2Off} title="This address no longer opens the workbench">
          {problem} Run <code>swarmdeck link</code> in the workspace for a new one.
        </EmptyState>
      )}
    </main>
  )
}

export function App(): ReactNode {
  useEffect(() => {
    addEventListener('keydown', runKey)
    return () => removeEventListener('keydown', runKey)
  }, [])
  return (
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={500}>
        <Boundary title="The window ran into a problem">
          <Screen />
        </Boundary>
        <Toasts />
      </Tooltip.Provider>
    </QueryClientProvider>
  )
}
