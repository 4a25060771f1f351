import { z } from 'zod'
import { MAX_COMMENT_LENGTH, verdictSchema } from '@shared/reviews'
import type { Coordination } from '../../../coordination/coordination'
import type { Changesets } from '../../../landing/changesets/changesets'
import type { Progress } from '../../../landing/progress'
import type { Admission } from '../../../landing/queue/admission'
import type { Verdicts } from '../../../landing/review/verdicts'
import { defineTool, type Tool } from '../tool'
import { changesetArgument, sessionArgument } from './arguments'
import { landAnswer } from './land-answer'

interface ReviewParts {
  changesets: Changesets
  verdicts: Verdicts
  progress: Progress
  admission: Admission
}

export function reviewTool(
  { changesets, verdicts, progress, admission }: ReviewParts,
  { sessions }: Coordination,
): Tool {
  return defineTool({
    name: 'review',
    description: 'Review a changeset in files that you own. Read it first, with changeset_status and diff: true.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      changeset: changesetArgument,
      verdict: verdictSchema,
      comment: z.string().max(MAX_COMMENT_LENGTH).optional().describe('What to change.'),
      session: sessionArgument,
    }),
    summarize: ({ changeset, verdict }) => `${verdict} ${changeset}`,
    async run({ changeset: id, session, verdict, comment }, caller, call) {
      sessions.optional(caller, session)
      const changeset = changesets.get(id)
      await verdicts.give(changeset, { verdict, comment }, { ...call.cause, actor: caller.agent })
      return landAnswer(await progress.passed(changeset, call.signal), caller.agent, {
        mayForce: admission.agentsMayForce,
      })
    },
  })
}
