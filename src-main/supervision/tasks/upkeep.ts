import { BY_HOST } from '@shared/events'
import { inSlices } from '../../base/store/trim'
import type { Foundation } from '../../coordination/foundation'
import type { TaskRecords } from './records'
import { isOver, type Task } from './task'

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
  const isSpare = (task: Task): boolean =>
    isOver(task) && [...records.followersOf(task.id)].every((id) => isOver(records.get(id)))
  const newestFirst = records
    .all()
    .filter(isSpare)
    .toSorted((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0))
  const due = newestFirst.filter(({ updatedAt = now }, at) => at >= MAX_OVER || now - updatedAt > KEEP_OVER_MS)
  await inSlices(signal, () => {
    // Between slices, a task may be taken up again or come to be waited for.
    const slice = due.splice(-SLICE).filter((task) => records.find(task.id) === task && isSpare(task))
    if (slice.length > 0)
      store.transaction(() => {
        for (const task of slice) records.forget(task)
        events.append(BY_HOST, 'task.forgotten', {})
      })
    return due.length > 0
  })
}
