import { BY_HOST } from '@shared/events'
import { inSlices } from '../../base/store/trim'
import type { Foundation } from '../../coordination/foundation'
import type { TaskRecords } from './records'
import { isOver } from './task'

// As long as the changesets that its status rests on.
const KEEP_OVER_MS = 90 * 86_400_000
const MAX_OVER = 10_000
// A slice blocks the host, and agents are served between slices.
const SLICE = 250

/** Whether a task may still land or continue a session's work, so that neither is to be cleaned away. */
export function isNeeded(records: TaskRecords, session: string): boolean {
  const task = records.ownerOf(session)
  return task !== undefined && (!isOver(task) || task.turn?.state === 'wanted')
}

/** Forgets the oldest tasks that are over, unless another task still waits for them. */
export async function forgetOldTasks(
  { store, events, records }: Foundation<'store' | 'events'> & { records: TaskRecords },
  now: number,
  signal: AbortSignal,
): Promise<void> {
  await inSlices(signal, () => {
    const awaited = new Set(records.all().flatMap((task) => (isOver(task) ? [] : task.after)))
    const over = records.all().filter((task) => isOver(task) && !awaited.has(task.id))
    const newestFirst = over.toSorted((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0))
    const due = newestFirst.filter(({ updatedAt = now }, at) => at >= MAX_OVER || now - updatedAt > KEEP_OVER_MS)
    if (due.length === 0) return false
    store.transaction(() => {
      for (const task of due.slice(-SLICE)) records.forget(task)
      events.append(BY_HOST, 'task.forgotten', {})
    })
    return due.length > SLICE
  })
}
