import type { TaskRow, TaskStatus } from '@shared/tasks'
import type { ReactNode } from 'react'
import { StatusBadge, type Tone } from '../../ui/badge'
import { visible } from '../../ui/format'

export const TASK_TONES: Record<TaskStatus, Tone> = {
  needs_you: 'warn',
  unlanded: 'warn',
  failed: 'danger',
  proposed: 'neutral',
  working: 'info',
  waiting: 'info',
  queued: 'neutral',
  blocked: 'neutral',
  landed: 'ok',
  no_change: 'neutral',
  cancelled: 'neutral',
}

export function TaskStatusBadge({ status, bare }: { status: TaskStatus; bare?: boolean }): ReactNode {
  return <StatusBadge bare={bare} status={status} tone={TASK_TONES[status]} />
}

type Named = Pick<TaskRow, 'title' | 'task_key'>

/** A title often begins with its task key, which is shown only once. */
function withoutKey({ title, task_key }: Named): string {
  const lead = [`${task_key}: `, `[${task_key}] `, `${task_key} `].find((form) => task_key && title.startsWith(form))
  return title.slice(lead?.length)
}

export function nameOf(task: Named): string {
  return visible(`${task.task_key ?? ''} ${withoutKey(task)}`.trim())
}

export function TaskName({ task }: { task: Named }): ReactNode {
  return (
    <span className="truncate" title={nameOf(task)}>
      {task.task_key && <span className="faint">{visible(task.task_key)} </span>}
      {visible(withoutKey(task))}
    </span>
  )
}
