import { HOST } from '@shared/events'
import { withoutTokens } from '@shared/token-shape'
import type { Log } from '../process/log'
import type { EventLog } from '../store/event-log'
import type { CallTable } from './call-table'

/** Puts commands and cancels in the event log, for the timeline. The host's own work has events of its own. */
export function logCommands(calls: CallTable, events: EventLog, log: Log): void {
  calls.ended.listen(({ row, cause, hasRunPrograms }) => {
    const { agent, tool, summary, status, outcome } = row
    if (agent === HOST || !(hasRunPrograms || status === 'cancelled')) return
    const verb = status === 'cancelled' ? status : status === 'error' || outcome === 'partial' ? 'failed' : 'ran'
    try {
      events.append(cause, `command.${verb}`, { agent, tool, summary: withoutTokens(summary) })
    } catch (error) {
      // The call must end, and be answered, also while the database takes nothing.
      log.error(`The end of ${row.id} could not be put in the timeline.`, error)
    }
  })
}
