import type { AutomationView } from '@shared/automations'
import { CalendarCheck, Pause, Pencil, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../api/connection'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { ActionButtons } from '../../ui/actions'
import { StatusBadge, toneOf } from '../../ui/badge'
import { IconButton } from '../../ui/button'
import { CodeBlock } from '../../ui/code'
import { Confirm, openDialog } from '../../ui/dialog'
import { visible } from '../../ui/format'
import { Details, Facts, Scroll, Section } from '../../ui/layout'
import { Callout } from '../../ui/states'
import { AutomationDialog } from './automation-dialog'
import { PastRuns } from './past-runs'
import { RunNow } from './run-now'
import { runsOf, zonedMoment } from './words'

export function AutomationDetails(props: { automation: AutomationView; onClose: () => void }): ReactNode {
  const { automation, onClose } = props
  const { automationId, lifecycleStatus: status, statusReason, nextRunAt } = automation
  const title = visible(automation.title)
  const pause = useHostCommand('automations.pause')
  const resume = useHostCommand('automations.resume')
  const zone = useHostQuery('automations.zone', {}).data?.zone
  const deleteDialog = (
    <Confirm
      danger
      title={`Delete “${title}”?`}
      description="Its past runs go with it, and a run that is going on is stopped. What its runs have landed stays."
      action="Delete"
      onConfirm={() => askHost('automations.delete', { automationId })}
    />
  )
  const toggle =
    status === 'active'
      ? { title: 'Pause', icon: Pause, run: () => pause.mutate({ automationId }) }
      : { title: 'Resume', icon: CalendarCheck, run: () => resume.mutate({ automationId }) }
  const actions = (
    <>
      <RunNow automation={automation} />
      <ActionButtons small actions={[{ ...toggle, acts: true }]} />
      <IconButton
        acts
        icon={Pencil}
        label="Edit"
        onClick={() => openDialog(<AutomationDialog before={automation} />)}
      />
      <IconButton acts icon={Trash2} label="Delete" onClick={() => openDialog(deleteDialog)} />
    </>
  )
  return (
    <Details label="Automation details" title={title} actions={actions} onClose={onClose}>
      <Scroll label="Automation">
        {statusReason && <Callout tone={toneOf(status)}>{statusReason}</Callout>}
        <Facts
          facts={{
            Status: <StatusBadge status={status} />,
            Schedule: automation.schedule,
            'Time zone': zone,
            'Next run': nextRunAt && zonedMoment(Date.parse(nextRunAt), zone),
            Runs: runsOf(automation),
            Launcher: automation.launcher,
            Deadline: `${automation.timeoutMinutes} min`,
            'Task key': automation.targetTaskId && visible(automation.targetTaskId),
            'Made by': automation.createdBy,
            Id: <span className="mono">{automationId}</span>,
          }}
        />
        <Section title="Prompt">
          <CodeBlock text={automation.prompt} />
        </Section>
        <Section title="Runs">
          <PastRuns automationId={automationId} zone={zone} />
        </Section>
      </Scroll>
    </Details>
  )
}
