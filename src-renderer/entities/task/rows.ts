import type { TaskRow, TaskStatus } from '@shared/tasks'
import type { UseQueryResult } from '@tanstack/react-query'
import { useHostQuery } from '../../api/hooks'
import { visible } from '../../ui/format'
import type { Candidate } from './after-picker'
import { nameOf } from './status'

const IN_HAND: TaskStatus[] = ['proposed', 'working', 'needs_you', 'waiting', 'unlanded', 'failed']
const UNFINISHED: TaskStatus[] = [...IN_HAND, 'queued', 'blocked']

/** The tasks that may need the operator, newest first. The queue is left out, because it may hold thousands. */
export function useTasksInHand(): UseQueryResult<TaskRow[]> {
  return useHostQuery('tasks.list', { statuses: IN_HAND })
}

/** The tasks that another may come after, and all of those that it does, even if they have ended. */
export function useCandidates(after: readonly string[] = []): Candidate[] {
  const unfinished = useHostQuery('tasks.list', { statuses: UNFINISHED }).data ?? []
  const missing = after.filter((task) => !unfinished.some((row) => row.task === task))
  const all = useHostQuery('tasks.list', {}, { enabled: missing.length > 0 }).data ?? []
  return [...all.filter(({ task }) => missing.includes(task)), ...unfinished].map((row) => ({
    task: row.task,
    label: nameOf(row),
    short: visible(row.task_key ?? row.title),
  }))
}
