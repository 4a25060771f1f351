import type { TaskRow, TaskStatus } from '@shared/tasks'
import type { Failure } from '@shared/failure'
import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query'
import { useRef, useState } from 'react'
import { useHostQuery, useHostTopic } from '../../api/hooks'
import { queryClient } from '../../api/refresh'
import { visible } from '../../ui/format'
import type { Candidate } from './after-picker'
import { nameOf } from './status'

const IN_HAND: TaskStatus[] = ['proposed', 'working', 'needs_you', 'waiting', 'unlanded', 'failed']
const UNFINISHED: TaskStatus[] = [...IN_HAND, 'queued', 'blocked']

const ALL_TASKS = ['all tasks']

/** Every task, newest first. A row stays the same object until its task changes. */
export function useAllTasks({ enabled = true } = {}): { rows?: TaskRow[]; error?: Failure } {
  const byId = useRef(new Map<string, TaskRow>())
  const [error, setError] = useState<Failure>()
  useHostTopic(
    'tasks',
    enabled ? {} : undefined,
    ({ reset, rows, more }) => {
      if (reset) byId.current.clear()
      for (const row of rows) byId.current.set(row.task, row)
      if (!more) queryClient.setQueryData(ALL_TASKS, [...byId.current.values()].reverse())
      setError(undefined)
    },
    setError,
  )
  // Among the answers to queries, the list outlasts its view for a while and goes with its host.
  const { data } = useQuery<TaskRow[]>({ queryKey: ALL_TASKS, queryFn: skipToken, structuralSharing: false })
  return { rows: data, error }
}

/** The tasks that may need the operator, newest first. The queue is left out, because it may hold thousands. */
export function useTasksInHand(): UseQueryResult<TaskRow[]> {
  return useHostQuery('tasks.list', { statuses: IN_HAND })
}

/** The tasks that another may come after, and all of those that it does, even if they have ended. */
export function useCandidates(after: readonly string[] = []): Candidate[] {
  const { rows = [] } = useAllTasks()
  return rows
    .filter(({ task, status }) => UNFINISHED.includes(status) || after.includes(task))
    .map((row) => ({
      task: row.task,
      label: nameOf(row),
      short: visible(row.task_key ?? row.title),
    }))
}
