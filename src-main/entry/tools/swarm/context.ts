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
  .describe(`The most bytes of JSON that the context pack may take. Default: ${BUDGET_BYTES.default}.`)

export function contextTool(sessions: Sessions, packs: Packs): Tool {
  return defineTool({
    name: 'context',
    description:
      'Get the context pack for a task or some paths, without starting a session: related files, owners, last changes, ' +
      'work in flight, duplicates, red branches and notes. With no arguments it is about your session.',
    toolset: 'swarm',
    effect: 'reads',
    fetches: 'when_stale',
    otherMachines: 'hears',
    expensive: true,
    input: z.strictObject({
      task: taskArgument.optional().describe("What you are thinking of doing. Default: your session's task."),
      paths: pathsArgument.optional().describe("Files or folders, from the workspace root. Default: your session's."),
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
