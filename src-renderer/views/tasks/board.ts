import type { TaskRow, TaskStatus } from '@shared/tasks'
import { create } from 'zustand'
import { stateLabel } from '../../ui/badge'
import { matchesWords } from '../../ui/filter-field'

interface Board {
  filter: string
  /** The line that the keys act on. */
  cursor?: string
  marked: ReadonlySet<string>
  folded: ReadonlySet<TaskStatus>
}

/** It outlasts the list, which gives way to an opened task. */
export const useBoard = create<Board>(() => ({ filter: '', marked: new Set(), folded: new Set() }))

export function matchesTask(filter: string, row: TaskRow): boolean {
  const { task, title, task_key, status, agent, launcher } = row
  return filter === task || matchesWords(filter, [title, task_key, status, stateLabel(status), agent, launcher])
}
