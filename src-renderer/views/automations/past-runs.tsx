import type { Run } from '@shared/automations'
import { type ReactNode, useState } from 'react'
import { useHostQuery } from '../../api/hooks'
import { ItemLink } from '../../entities/item-link'
import { TaskStatusBadge } from '../../entities/task/status'
import { AnsiOutput } from '../../ui/ansi-output'
import { StatusBadge } from '../../ui/badge'
import { Loaded } from '../../ui/states'
import { Duration } from '../../ui/time'
import { zonedMoment } from './words'

const TONES = { running: 'info', succeeded: 'ok', failed: 'danger', stopped: 'neutral' } as const

function Output({ run }: { run: string }): ReactNode {
  const query = useHostQuery('automations.output', { run })
  return (
    <Loaded query={query}>
      {({ output }) => (output ? <AnsiOutput text={output} /> : <p className="faint">It printed nothing.</p>)}
    </Loaded>
  )
}

function RunItem({ run, newest, zone }: { run: Run; newest: boolean; zone?: string }): ReactNode {
  const [open, setOpen] = useState(newest)
  return (
    <details className="automation-run" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row">
        {run.status === 'succeeded' && run.task ? (
          <TaskStatusBadge bare status={run.task.status} />
        ) : (
          <StatusBadge bare status={run.status} tone={TONES[run.status]} />
        )}
        <span className="grow truncate soft">
          {zonedMoment(run.started_at, zone)}
          {run.trigger === 'operator' && ', by hand'}
          {run.during_pause && ' during a pause'}
        </span>
        {(run.status === 'running' || run.ended_at) && <Duration from={run.started_at} to={run.ended_at} />}
      </summary>
      {open && (
        <div className="stack">
          {run.status === 'running' ? (
            <p>
              <ItemLink kind="terminal" id={run.launch} text="Watch its terminal" />
            </p>
          ) : (
            <>
              <p className="soft prose">
                {run.ending} {run.task && <ItemLink kind="task" id={run.task.task} text="Open its task" />}
              </p>
              <Output run={run.run} />
            </>
          )}
        </div>
      )}
    </details>
  )
}

export function PastRuns({ automationId, zone }: { automationId: string; zone?: string }): ReactNode {
  const query = useHostQuery('automations.runs', { automationId })
  return (
    <Loaded query={query}>
      {(runs) => (
        <div>
          {runs.length === 0 && <p className="faint">It has not run yet.</p>}
          {runs.map((run, index) => (
            <RunItem key={run.run} run={run} newest={index === 0} zone={zone} />
          ))}
        </div>
      )}
    </Loaded>
  )
}
