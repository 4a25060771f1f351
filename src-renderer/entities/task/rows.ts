import type { TaskRow, TaskStatus } from '@shared/tasks'
import type { UseQueryResult } from '@tanstack/react-query'
import { useHostQuery } from '../../api/hooks'
import { visible } from '../../ui/format'
import type { Candidate } from './after-picker'
import { nameOf } from './status'

const UNFINISHED: TaskStatus[] = [
  'proposed',
  'blocked',
  'queued',
  'working',
  'needs_you',
  'waiting',
  'unlanded',
  'failed',
]

/** The tasks that may still land, newest first. */
export function useUnfinishedTasks(): UseQueryResult<TaskRow[]> {
  return useHostQuery('tasks.list', { statuses: UNFINISHED })
}

/** The tasks that another may come after, and all of those that it does, even if they have ended. */
export function useCandidates(after: readonly string[] = []): Candidate[] {
  const unfinished = useUnfinishedTasks().data ?? []
  const missing = after.filter((task) => !unfinished.some((row) => row.task === task))
  const all = useHostQuery('tasks.list', {}, { enabled: missing.length > 0 }).data ?? []
  return [...all.filter(({ task }) => missing.includes(task)), ...unfinished].map((row) => ({
    task: row.task,
    label: nameOf(row),
    short: visible(row.task_key ?? row.title),
  }))
}
