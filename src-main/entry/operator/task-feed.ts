import type { FeedsOf } from '@shared/api/method'
import type { taskTopics } from '@shared/api/tasks'
import type { Foundation } from '../../coordination/foundation'
import type { TaskParts } from '../../supervision/tasks/parts'
import { follow } from './follow'

// A window takes in this many within a few milliseconds.
const ROWS_PER_PUSH = 200
// A window sorts its whole list again after each batch.
const CHANGES_MS = 200

/** Every task once, and from then on only the rows that change. */
export function taskFeeds(
  { records, board }: Pick<TaskParts, 'records' | 'board'>,
  { events, log }: Foundation<'events' | 'log'>,
): FeedsOf<typeof taskTopics> {
  return {
    tasks(_, subscriber) {
      let due = new Set<string>()
      let reset = true
      let more = true
      follow(subscriber, log, {
        source: events.appended,
        everyMs: () => (more && !subscriber.congested() ? 0 : CHANGES_MS),
        note({ kind, data: { task } }) {
          if (!kind.startsWith('task.')) return false
          if (typeof task === 'string') due.add(task)
          else reset = true // Tasks were forgotten, and the event does not name them.
          return true
        },
        flush() {
          board.catchUp()
          if (reset) due = new Set(records.all().map(({ id }) => id))
          const ids = [...due].slice(0, ROWS_PER_PUSH)
          const rows = ids.filter((id) => records.find(id)).map((id) => board.row(id))
          for (const id of ids) due.delete(id)
          more = due.size > 0
          if (reset || ids.length > 0) subscriber.push({ reset, rows, more })
          reset = false
          return more
        },
      })()
    },
  }
}
