import { QueryClientProvider } from '@tanstack/react-query'
import { Link2Off, Unplug } from 'lucide-react'
import { Tooltip } from 'radix-ui'
import { type ReactNode, useEffect } from 'react'
import { reconnectNow, useConnection } from '../api/connection'
import { desktop, useDesktopState } from '../api/desktop'
import { queryClient } from '../api/refresh'
import { useAppearance } from '../ui/appearance'
import { Button } from '../ui/button'
import { EmptyState, Loading } from '../ui/states'
import { Toasts } from '../ui/toast'
import { runCommand, runKey } from './commands'
import { FirstRun } from './first-run'
import { reveal } from './navigation'
import './shell.css'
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
  const theme = useAppearance((state) => state.theme)
  useEffect(() => desktop?.send({ type: 'theme', theme }), [theme])
  useEffect(() => {
    addEventListener('keydown', runKey)
    const stop = desktop?.listen((message) => {
      if (message.type === 'command') runCommand(message.id)
      if (message.type === 'reveal') reveal('changeset', message.changeset)
    })
    return () => {
      removeEventListener('keydown', runKey)
      stop?.()
    }
  }, [])
  return (
    <QueryClientProvider client={queryClient}>
      <Tooltip.Provider delayDuration={500}>
        <Screen />
        <Toasts />
      </Tooltip.Provider>
    </QueryClientProvider>
  )
}
