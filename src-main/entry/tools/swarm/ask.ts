import { z } from 'zod'
import { MAX_QUESTION_LENGTH, type Question } from '@shared/attention'
import { Failure } from '@shared/failure'
import { within } from '../../../base/async/waits'
import type { Call } from '../../../base/calls/call'
import { titleOf } from '../../../coordination/sessions/session'
import type { Sessions } from '../../../coordination/sessions/sessions'
import type { Questions } from '../../../supervision/steering/questions'
import { defineTool, type Tool } from '../tool'
import { sessionArgument } from './arguments'

const MAX_WAIT_S = 45
const NOT_YET =
  'No answer yet. It will come as a message from the operator, so do not keep asking. ' +
  'Do what does not depend on it, and then end your turn. Your edits are kept.'
const NEVER = 'The question was closed with no answer. Decide for yourself, and say what you chose.'

export function askTool(questions: Questions, sessions: Sessions): Tool {
  function known(id: string, agent: string, task: string | undefined): Question {
    const question = questions.find(id)
    if (question && (question.agent === agent || (task !== undefined && question.task === task))) return question
    const hint = 'To ask something new, give it as "text".'
    throw new Failure('unknown_question', `You have asked no question ${JSON.stringify(id.slice(0, 80))}.`, { hint })
  }

  async function outcomeOf(question: Question, seconds: number, call: Call): Promise<Question> {
    const over = new AbortController()
    const outcome = questions.outcomeOf(question, over.signal)
    const waited = call.waitFor("the operator's answer")
    await within(outcome, seconds * 1000, call.signal)
    over.abort()
    waited()
    call.signal.throwIfAborted()
    return outcome
  }

  return defineTool({
    name: 'ask_operator',
    description: 'Ask the person in charge what only they can decide. A later answer comes as a message.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      text: z
        .string()
        .max(MAX_QUESTION_LENGTH)
        .refine((text) => text.trim() !== '', 'A question is not blank.')
        .optional(),
      question: z.string().optional().describe('In place of text: the id of an earlier question.'),
      wait_s: z.number().min(0).max(MAX_WAIT_S).optional(),
      session: sessionArgument,
    }),
    summarize: ({ text, question = '' }) => titleOf(text ?? question),
    async run({ text, question: id, wait_s = 0, session: named }, caller, call) {
      if ((text === undefined) === (id === undefined))
        throw new Failure('invalid_arguments', 'ask_operator takes either "text" or "question".')
      const session = sessions.unambiguous(caller, named)
      const asked =
        text === undefined
          ? known(id ?? '', caller.agent, session?.taskId)
          : questions.ask(caller.agent, session?.taskId, text.trim(), call.cause)
      const { question, answer, closed_at } = await outcomeOf(asked, wait_s, call)
      const none = closed_at === undefined ? { guidance: NOT_YET } : { closed: true, guidance: NEVER }
      return { session: session?.id, data: { question, ...(answer === undefined ? none : { answer }) } }
    },
  })
}
