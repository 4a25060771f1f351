import { z } from 'zod'
import { attentionSchema, MAX_QUESTION_LENGTH, questionSchema } from '../attention'
import { promptSchema } from '../launches'
import { usageSchema } from '../steering'
import { command, type Cue, nothing, query, topic } from './method'

const NEEDS: Cue[] = [
  'attention',
  'question',
  'budget',
  'task',
  'changeset',
  'session',
  'launch',
  'permission',
  'branch',
]

const outcomes = z.array(z.object({ task: z.string(), title: z.string(), at: z.number() }))

const digestSchema = z.object({
  since: z.number(),
  /** Each list is newest first. */
  landed: outcomes,
  unlanded: outcomes,
  failed: outcomes,
  no_change: outcomes,
  asked: z.array(questionSchema),
  /** What was reported since then. */
  usage: usageSchema,
})
export type Digest = z.infer<typeof digestSchema>

export const attentionApi = {
  /** All that needs the operator, most pressing first. */
  'attention.list': query(nothing, z.array(attentionSchema), NEEDS),
  /** For items that are `dismissible`. */
  'attention.dismiss': command(z.object({ keys: z.array(z.string()).min(1) }), nothing),
  /** The same list, how many tasks have each status, and all that agents have used. */
  'attention.status': query(
    nothing,
    z.object({ needs_you: z.array(attentionSchema), counts: z.record(z.string(), z.number()), usage: usageSchema }),
    [...NEEDS, 'usage'],
  ),
  /** What has happened since a moment. Default: since the operator last looked. */
  'attention.since': query(z.object({ since: z.number().optional() }), digestSchema, [...NEEDS, 'usage']),
  /** The operator has seen what happened until now. */
  'attention.looked': command(nothing, nothing),

  /** Oldest first. Without `task`, those that wait for an answer. */
  'questions.list': query(z.object({ task: z.string().optional() }), z.array(questionSchema), ['question']),
  /** `id` is a question's, or a task whose oldest open question is meant. `kept`: the answer waits for the next agent. */
  'questions.answer': command(
    z.object({ id: z.string(), text: promptSchema.max(MAX_QUESTION_LENGTH) }),
    questionSchema.extend({ kept: z.boolean() }),
  ),

  /** Grants the task, or without one the day, its budget once more. What that budget halted goes on. */
  'budgets.extend': command(z.object({ task: z.string().optional() }), nothing),
  /** Saves the session's edits and frees its claims. A program that the host started for it is stopped. */
  'sessions.end': command(z.object({ session: z.string() }), z.object({ session: z.string(), saved: z.boolean() })),
}

export const attentionTopics = {
  /** How many things need the operator, at once and on each change. `fresh` has each item once. */
  attention: topic(nothing, z.object({ count: z.number(), fresh: z.array(attentionSchema) })),
}
