import type { TaskRow, TaskStatus } from '@shared/tasks'
import { useCallback } from 'react'
import { create } from 'zustand'
import { stateLabel } from '../../ui/badge'
import { useMatcher } from '../../ui/filter-field'

interface Board {
  filter: string
  /** The line that the keys act on. */
  cursor?: string
  marked: ReadonlySet<string>
  folded: ReadonlySet<TaskStatus>
}

/** It outlasts the list, which gives way to an opened task. */
export const useBoard = create<Board>(() => ({ filter: '', marked: new Set(), folded: new Set() }))

export function useTaskMatcher(filter: string): (row: TaskRow) => boolean {
  const matches = useMatcher(filter)
  return useCallback(
    ({ task, title, task_key, status, agent, launcher }) =>
      filter === task || matches([title, task_key, status, stateLabel(status), agent, launcher]),
    [filter, matches],
  )
}
