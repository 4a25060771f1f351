import { z } from 'zod'
import { promptSchema } from '@shared/launches'
import { hasEnded, MAX_AFTER, type TaskRow, type TaskStatus } from '@shared/tasks'
import { titleOf } from '../../../coordination/sessions/session'
import type { Sessions } from '../../../coordination/sessions/sessions'
import { MAX_WAIT_S } from '../../../landing/progress'
import type { TaskParts } from '../../../supervision/tasks/parts'
import { defineTool, type Tool } from '../tool'
import { nameArgument } from './arguments'

// What fits a result with room to spare.
const MAX_LISTED = 50
const MAX_WHY_LENGTH = 160

const GUIDANCE: Partial<Record<TaskStatus, string>> = {
  proposed: 'It starts only when the operator starts it, which may take hours. Do not add it again, or wait for it.',
  queued: 'An agent starts on it when a place is free. Your own program may hold the last place until you finish.',
}

function describe({ task, status, agent, after, stuck_behind, title, task_key, why }: TaskRow): object {
  const order = { after: after.length > 0 ? after : undefined, stuck_behind }
  return { task, status, agent, ...order, untrusted: { title, task_key, why: why.slice(0, MAX_WHY_LENGTH) } }
}

/** The tools by which an agent splits its work into tasks for others, and follows them. */
export function planningTools({ planning, board }: TaskParts, sessions: Sessions): Tool[] {
  const add = defineTool({
    name: 'task_add',
    description: 'Propose a task for another agent.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      task: promptSchema.describe('All that its agent will be told.'),
      launcher: nameArgument.optional().describe('Default: yours.'),
      task_key: nameArgument.optional(),
      after: z.array(z.string()).max(MAX_AFTER).optional().describe('Tasks that must land first.'),
    }),
    summarize: ({ task }) => titleOf(task),
    async run(args, caller) {
      const { task, status } = await planning.propose(caller.agent, args)
      return { session: sessions.optional(caller, undefined)?.id, data: { task, status, guidance: GUIDANCE[status] } }
    },
  })

  const list = defineTool({
    name: 'task_list',
    description: 'List tasks, or wait for one to end.',
    toolset: 'swarm',
    effect: 'reads',
    input: z.strictObject({ task: nameArgument.optional(), wait_s: z.number().min(0).optional() }),
    summarize: ({ task }) => task ?? '',
    async run({ task, wait_s = 0 }, caller, call) {
      if (task !== undefined) {
        const row = await board.ended(task, Math.min(wait_s, MAX_WAIT_S) * 1000, call.signal)
        const data = { tasks: [describe(row)], guidance: GUIDANCE[row.status] }
        return { session: sessions.optional(caller, undefined)?.id, data }
      }
      const rank = (row: TaskRow): number => (row.proposed_by === caller.agent ? 0 : hasEnded(row.status) ? 2 : 1)
      const rows = board
        .rows()
        .toReversed()
        .toSorted((a, b) => rank(a) - rank(b))
      const more = { truncated: true, hint: 'There are more. Ask for one by its id or key.' }
      const data = { tasks: rows.slice(0, MAX_LISTED).map(describe), ...(rows.length > MAX_LISTED && more) }
      return { session: sessions.optional(caller, undefined)?.id, data }
    },
  })

  return [add, list]
}
