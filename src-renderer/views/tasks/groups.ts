import { hasEnded, type TaskRow, type TaskStatus } from '@shared/tasks'

/** What needs the operator comes first, then what is under way, then what is over. */
const ORDER: readonly TaskStatus[] = [
  'needs_you',
  'unlanded',
  'failed',
  'proposed',
  'working',
  'waiting',
  'queued',
  'blocked',
  'landed',
  'no_change',
  'cancelled',
]

/** A line of the list: the heading of a group, or a task. */
export type Line = { key: string; status: TaskStatus; count: number; row?: undefined } | { key: string; row: TaskRow }

/** `rows` is newest first. Open tasks are listed as they were added, and ended ones by their end, the latest first. */
export function linesOf(rows: readonly TaskRow[], folded: ReadonlySet<TaskStatus>): Line[] {
  const groups = new Map<TaskStatus, TaskRow[]>(ORDER.map((status) => [status, []]))
  for (const row of rows) groups.get(row.status)?.push(row)
  return [...groups].flatMap(([status, group]): Line[] => {
    if (group.length === 0) return []
    if (hasEnded(status)) group.sort((a, b) => b.updated_at - a.updated_at)
    else group.reverse()
    const tasks = folded.has(status) ? [] : group.map((row) => ({ key: row.task, row }))
    return [{ key: status, status, count: group.length }, ...tasks]
  })
}
