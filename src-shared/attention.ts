import { z } from 'zod'

/** Most pressing first, which is also the order of the list. */
export const attentionKindSchema = z.enum([
  'permission',
  /** An agent has called `ask_operator`. */
  'question',
  /** An agent's terminal waits for keys. */
  'input',
  'day_budget',
  'budget',
  'red_branch',
  /** A remote refuses pushes or fetches. */
  'remote',
  'stopped',
  'conflict',
  'failed_checks',
  'land_failed',
  'review',
  /** A task's pull request needs more work or could not be opened, and no agent is there. */
  'pull_request',
  /** A changeset waits for uncommitted edits in the checkout to go. */
  'checkout',
  'trust',
  'api_error',
  'usage_limit',
  /** An agent is still there, and keeps ending its turn with work that has not landed. */
  'stalled',
  'wake_limit',
  'resume',
  'setup_failed',
  'unlanded',
  'failed',
  /** A task comes after one that ended without a change, so it will never start by itself. */
  'blocked',
  'proposed',
  /** A call has been silent for long. */
  'stuck',
  /** An agent never heard that its call failed. */
  'unheard',
  'notify_failed',
  /** The only budgets are of money, and a launcher's program reports none. */
  'no_cost',
])
export type AttentionKind = z.infer<typeof attentionKindSchema>

/** Something that needs the operator, with the ids that settle it. Its words may quote an agent. */
export const attentionSchema = z.object({
  /** The same for as long as the same thing waits. */
  key: z.string(),
  kind: attentionKindSchema,
  /** What has happened, in a sentence. */
  text: z.string(),
  /** What it is about: the title of its task, or else of its changeset, launch or call. */
  title: z.string(),
  /** The evidence, such as an error or the command that is asked for. */
  detail: z.string().optional(),
  at: z.number(),
  task: z.string().optional(),
  agent: z.string().optional(),
  launch: z.string().optional(),
  session: z.string().optional(),
  changeset: z.string().optional(),
  permission: z.string().optional(),
  question: z.string().optional(),
  call: z.string().optional(),
  project: z.string().optional(),
  /** `attention.dismiss` takes it off the list. */
  dismissible: z.boolean().optional(),
})
export type Attention = z.infer<typeof attentionSchema>

export const MAX_QUESTION_LENGTH = 4000

/** What an agent has asked the operator. `text` is the agent's own. */
export const questionSchema = z.object({
  question: z.string(),
  agent: z.string(),
  task: z.string().optional(),
  text: z.string(),
  asked_at: z.number(),
  answer: z.string().optional(),
  /** When it was answered, or closed with no answer. */
  closed_at: z.number().optional(),
})
export type Question = z.infer<typeof questionSchema>
