import { z } from 'zod'
import { BUDGET_BYTES, type Packs } from '../../../projects/context/packs'
import { titleOf } from '../../../coordination/sessions/session'
import type { Sessions } from '../../../coordination/sessions/sessions'
import { cleanPathOrRoot } from '../../../base/workspace/clean-path'
import { defineTool, type Tool } from '../tool'
import { pathsArgument, sessionArgument, taskArgument } from './arguments'

export const budgetArgument = z
  .number()
  .int()
  .min(BUDGET_BYTES.min)
  .max(BUDGET_BYTES.max)
  .optional()
  .describe(`Size of the context. Default: ${BUDGET_BYTES.default}.`)

export function contextTool(sessions: Sessions, packs: Packs): Tool {
  return defineTool({
    name: 'context',
    description:
      'Get related files, owners, last changes, work in flight, duplicates, red branches and notes for a task or paths. Default: your own.',
    toolset: 'swarm',
    effect: 'reads',
    fetches: 'when_stale',
    otherMachines: 'hears',
    expensive: true,
    input: z.strictObject({
      task: taskArgument.optional(),
      paths: pathsArgument.optional(),
      budget_bytes: budgetArgument,
      session: sessionArgument,
    }),
    summarize: ({ task, paths = [] }) => (task ? titleOf(task) : paths.join(', ')),
    async run(args, caller) {
      const session = sessions.optional(caller, args.session)
      const paths = args.paths && [...new Set(args.paths.map(cleanPathOrRoot))]
      const subject = { agent: caller.agent, session, task: args.task, paths }
      await packs.check(subject)
      const { pack, carried } = await packs.build(subject, args.budget_bytes)
      return { session: session?.id, data: { context: pack }, carried }
    },
  })
}
