import type { AutomationView } from '@shared/automations'
import { codeOf } from '@shared/failure'
import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { Button } from '../../ui/button'
import { Confirm, openDialog } from '../../ui/dialog'
import { toastError } from '../../ui/toast'
import { usePresent } from './present'
import { runWarnings } from './words'

function RunDialog({ opened }: { opened: AutomationView }): ReactNode {
  const automation = usePresent(opened) ?? opened
  const { automationId, title } = automation
  const paused = useHostQuery('pause.get', {}).data?.paused === true
  return (
    <Confirm
      title={`Run “${title}” now?`}
      description={runWarnings(automation, paused).join(' ')}
      action="Run now"
      onConfirm={() => askHost('automations.run', { automationId, unless_paused: !paused })}
    />
  )
}

/** Asks first if there is something to warn of. The host knows of a pause sooner than the window, so it decides that. */
export function RunNow({ automation }: { automation: AutomationView }): ReactNode {
  const { automationId, lastRunStatus } = automation
  const paused = useHostQuery('pause.get', {}).data?.paused === true
  const ask = (): void => openDialog(<RunDialog opened={automation} />)
  const run = (): void =>
    void askHost('automations.run', { automationId, unless_paused: true }).catch((error: unknown) =>
      codeOf(error) === 'paused' ? ask() : toastError(error),
    )
  const isWarned = runWarnings(automation, paused).length > 0
  return (
    <Button small acts icon={Play} busy={lastRunStatus === 'running'} onClick={isWarned ? ask : run}>
      Run now
    </Button>
  )
}
