import type { TaskRow } from '@shared/tasks'
import { Play, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { useHostCommand } from '../../api/hooks'
import { useLauncher } from '../../entities/launch/launcher-field'
import { reveal } from '../../entities/navigation'
import { chainsOf, OrderGraph } from '../../entities/task/order-graph'
import { useTasksInHand } from '../../entities/task/rows'
import { nameOf, TaskName, TaskStatusBadge } from '../../entities/task/status'
import { useAgentName } from '../../ui/agent-name'
import { Button } from '../../ui/button'
import { Confirm, openDialog } from '../../ui/dialog'
import { Select } from '../../ui/fields'
import { plural } from '../../ui/format'
import { Loaded } from '../../ui/states'

const NODE = { width: 13.5, height: 1.875, columnGap: 2.5, rowGap: 0.375 }

function Step({ row }: { row: TaskRow }): ReactNode {
  return (
    <button type="button" onClick={() => reveal('task', row.task)}>
      <TaskName task={row} />
    </button>
  )
}

/** `steps` is oldest first. `parent` is the task that its agent was working on. */
function Plan({ steps, parent }: { steps: TaskRow[]; parent?: TaskRow }): ReactNode {
  const [wanted, want] = useState(parent?.launcher)
  const { launchers, launcher } = useLauncher(wanted)
  const start = useHostCommand('tasks.start')
  const tasks = steps.map(({ task }) => task)
  const byId = new Map(steps.map((row) => [row.task, row]))
  const chains = chainsOf(steps)
  const heading = useAgentName(`${steps[0]?.proposed_by ?? 'An agent'} proposes ${plural(steps.length, 'task')}`)
  const decline = (
    <Confirm
      danger
      title={`Decline ${plural(steps.length, 'task')}?`}
      description="They are cancelled, and no agent starts on them."
      action="Decline"
      onConfirm={() => askHost('tasks.cancel', { tasks })}
    />
  )
  return (
    <section className="card plan" aria-label={heading}>
      <div className="plan-head">
        <TaskStatusBadge bare status="proposed" />
        <p className="row grow">
          <span className="needs-you-heading">{heading}</span>
          {parent && <span className="faint truncate">for {nameOf(parent)}</span>}
        </p>
        <div className="row">
          {steps.some((row) => row.launcher === undefined) && (
            <Select
              hideLabel
              label="Launcher for the plan"
              value={launcher?.name ?? ''}
              options={launchers
                .filter(({ problem }) => !problem)
                .map(({ name, title }) => ({ value: name, label: title }))}
              onChange={want}
            />
          )}
          <Button
            small
            acts
            icon={Play}
            busy={start.isPending}
            onClick={() => start.mutate({ tasks, launcher: launcher?.name })}
          >
            Start the plan
          </Button>
          <Button small acts icon={X} onClick={() => openDialog(decline)}>
            Decline
          </Button>
        </div>
      </div>
      <div className="stack plan-steps">
        {chains.map((chain) => (
          <OrderGraph key={[...chain.keys()][0]} chain={chain} size={NODE}>
            {(task) => {
              const row = byId.get(task)
              return row && <Step row={row} />
            }}
          </OrderGraph>
        ))}
        <div className="plan-apart">
          {steps
            .filter(({ task }) => !chains.some((chain) => chain.has(task)))
            .map((row) => (
              <div key={row.task} className="order-node">
                <Step row={row} />
              </div>
            ))}
        </div>
      </div>
    </section>
  )
}

/** The tasks that an agent has proposed are one plan. */
export function Plans(): ReactNode {
  return (
    <Loaded query={useTasksInHand()}>
      {(rows) => {
        const proposed = rows.filter(({ status }) => status === 'proposed').reverse()
        const planOf = ({ parent, proposed_by }: TaskRow): string => `${proposed_by} ${parent}`
        return [...new Set(proposed.map(planOf))].map((plan) => {
          const steps = proposed.filter((row) => planOf(row) === plan)
          return <Plan key={plan} steps={steps} parent={rows.find(({ task }) => task === steps[0]?.parent)} />
        })
      }}
    </Loaded>
  )
}
