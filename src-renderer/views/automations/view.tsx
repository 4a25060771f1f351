import type { AutomationView } from '@shared/automations'
import { CalendarClock, CalendarOff, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { useSelected } from '../../entities/navigation'
import { StatusBadge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { openDialog } from '../../ui/dialog'
import { visible } from '../../ui/format'
import { Page, Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { Bar, EmptyState, Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { AutomationDetails } from './automation-details'
import { AutomationDialog } from './automation-dialog'
import './automations.css'

const HOW_TO_ENABLE = (
  <>
    Put <code>automations: true</code> in <code>swarmdeck.yaml</code>, and trust the file.
  </>
)

function Row({ automation }: { automation: AutomationView }): ReactNode {
  const { title, schedule, lifecycleStatus, lastRunStatus, nextRunAt } = automation
  return (
    <div className="grow two-lines">
      <strong className="truncate">{visible(title)}</strong>
      <StatusBadge bare status={lastRunStatus === 'running' ? 'running' : lifecycleStatus} />
      <span className="truncate soft">{schedule}</span>
      <span className="faint">
        {lastRunStatus === 'failed' && lifecycleStatus === 'active' && 'Last run failed. '}
        {nextRunAt && (
          <>
            Next <RelativeTime at={Date.parse(nextRunAt)} />
          </>
        )}
      </span>
    </div>
  )
}

export function Automations(): ReactNode {
  const query = useHostQuery('automations.list', {})
  const { enabled = false, automations = [] } = query.data ?? {}
  const [selected, select] = useSelected('automation')
  const current = automations.find(({ automationId }) => automationId === selected)
  const create = (): void => openDialog(<AutomationDialog />)
  useCommands('Automations', [{ title: 'New automation…', icon: Plus, acts: true, enabled, run: create }])
  const createButton = (
    <Button acts variant="primary" icon={Plus} disabled={!enabled} onClick={create}>
      New automation
    </Button>
  )
  const empty = enabled ? (
    <EmptyState icon={CalendarClock} title="No automations yet" action={createButton}>
      Have an agent run a prompt at set times, at intervals, or once. Agents can schedule them too.
    </EmptyState>
  ) : (
    <EmptyState icon={CalendarOff} title="Automations are off">
      They start agents on a schedule, with nobody watching. {HOW_TO_ENABLE}
    </EmptyState>
  )
  const list = (
    <List
      label="Automations"
      items={automations}
      keyOf={({ automationId }) => automationId}
      rowHeight={52}
      selected={selected}
      onSelect={select}
      empty={empty}
    >
      {(automation) => <Row automation={automation} />}
    </List>
  )
  const details = current && <AutomationDetails key={selected} automation={current} onClose={() => select(undefined)} />
  const toolbar = automations.length > 0 && (
    <>
      <span className="grow" />
      {createButton}
    </>
  )
  return (
    <Page title="Automations" toolbar={toolbar}>
      {!enabled && automations.length > 0 && (
        <Bar tone="warn" icon={CalendarOff}>
          Automations are off, so none of these runs. {HOW_TO_ENABLE}
        </Bar>
      )}
      <Loaded query={query}>
        {() => <Split id="automations" detailsPercent={58} list={list} details={details} />}
      </Loaded>
    </Page>
  )
}
