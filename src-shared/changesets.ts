import { z } from 'zod'
import { errorSchema } from './failure'
import { joinedFileSchema } from './joins'
import { type Notice, noticeSchema } from './notices'
import { pullRequestLinkSchema } from './pull-requests'
import { reviewSchema } from './reviews'

/** `queued` lasts only while the landing queue works on it; `failed` is a land that ended in an error. */
export const changesetStatusSchema = z.enum([
  'queued',
  'landed',
  'stopped',
  'waiting',
  'conflict',
  'failed_checks',
  'failed',
  'rejected',
  'discarded',
  'superseded',
  'reverted',
])
export type ChangesetStatus = z.infer<typeof changesetStatusSchema>

/** The statuses of work that the queue has held back and that nobody has given up, most pressing first. */
export const HELD_STATUSES: ChangesetStatus[] = ['stopped', 'conflict', 'failed_checks', 'failed', 'waiting']

export const waitReasonSchema = z.enum(['checks', 'review', 'checkout', 'pause', 'trust'])
export type WaitReason = z.infer<typeof waitReasonSchema>

export const conflictSchema = z.object({
  path: z.string(),
  kind: z.string(),
  /** `ours` is the target. `line` is where the hunk starts in the merged file with its markers. */
  hunks: z.array(z.object({ line: z.number(), base: z.string(), ours: z.string(), theirs: z.string() })),
  /** In each hunk both sides only add lines, so the target's and then the other's may do. Never applied unasked. */
  proposal: z.literal('keep_both').optional(),
  /** For a lock file: the command that writes it anew. */
  regenerate: z.string().optional(),
})
export type Conflict = z.infer<typeof conflictSchema>

export const checkResultSchema = z.object({
  name: z.string(),
  passed: z.boolean(),
  /** It was ended before it had a result. */
  cancelled: z.boolean().optional(),
  output: z.string(),
  project: z.string().optional(),
  /** The journalled call that ran it. */
  call: z.string().optional(),
})
export type CheckResult = z.infer<typeof checkResultSchema>

/** Where a changeset stands, as agents and the operator both see it. Each status has its own optional fields. */
export const outcomeSchema = z.object({
  status: changesetStatusSchema,
  commits: z.array(z.object({ project: z.string(), commit: z.string() })).optional(),
  rebased: z.boolean().optional(),
  stopped_by: z.array(noticeSchema).optional(),
  /** For a stop that force cannot help: the files that would not merge. */
  would_conflict: z.array(z.string()).optional(),
  waiting_for: waitReasonSchema.optional(),
  /** The earlier changeset of the same agent that must land first. */
  behind: z.string().optional(),
  conflicts: z.array(conflictSchema).optional(),
  checks: z.array(checkResultSchema).optional(),
  error: errorSchema.optional(),
  by: z.string().optional(),
  /** Why it waits, or why it was rejected, discarded, superseded or reverted. */
  reason: z.string().optional(),
})
export type Outcome = z.infer<typeof outcomeSchema>

/** A changeset that another has replaced, and the files whose changes the other does not have. */
export const supersededSchema = z.object({ changeset: z.string(), left_out: z.array(z.string()) })
export type Superseded = z.infer<typeof supersededSchema>

export const changesetViewSchema = outcomeSchema.extend({
  changeset: z.string(),
  landed: z.boolean(),
  agent: z.string(),
  session: z.string().optional(),
  message: z.string(),
  target_ref: z.string(),
  /** Set when `target_ref` is a task's branch: the one that it is to be merged into. */
  pull_request_into: z.string().optional(),
  compare_url: z.string().optional(),
  /** With a forge, once that has it. */
  pull_request: pullRequestLinkSchema.optional(),
  files_changed: z.array(z.string()),
  /** Whole files that were merged as edits of an older version, which their agent held. */
  merged_from_older: z.array(z.string()).optional(),
  /** What the structural merge joined as it landed. */
  joined: z.array(joinedFileSchema).optional(),
  forced: z.object({ by: z.string(), reason: z.string().optional(), over: z.array(noticeSchema) }).optional(),
  /** Counts the changes of its content. */
  revision: z.number(),
  /** Oldest first. */
  reviews: z.array(reviewSchema).optional(),
  /** The first of the changesets that this one has replaced or mends, one after another. */
  first_round: z.string().optional(),
  /** The changesets that this one undoes. */
  reverts: z.array(z.string()).optional(),
  superseded: z.array(supersededSchema).optional(),
  /** The call that sent it. */
  call: z.string().optional(),
  created_at: z.number(),
  /** When it took its present status. */
  updated_at: z.number(),
})
export type ChangesetView = z.infer<typeof changesetViewSchema>

/** What stopped a changeset, also after it was forced. */
export function otherSideOf({ stopped_by, forced }: ChangesetView): Notice[] {
  return stopped_by ?? forced?.over ?? []
}
