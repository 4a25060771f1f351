import { z } from 'zod'
import { type ErrorInfo, errorSchema } from './failure'

export const forgeKindSchema = z.enum(['github', 'gitea'])
export type ForgeKind = z.infer<typeof forgeKindSchema>

export const mergeMethodSchema = z.enum(['squash', 'merge', 'rebase'])
export type MergeMethod = z.infer<typeof mergeMethodSchema>

/** `closed`: given up with no merge. */
export const pullRequestStateSchema = z.enum(['open', 'merged', 'closed'])
export type PullRequestState = z.infer<typeof pullRequestStateSchema>

export const pullRequestLinkSchema = z.object({ number: z.number(), url: z.string(), state: pullRequestStateSchema })
export type PullRequestLink = z.infer<typeof pullRequestLinkSchema>

/** A check that the forge ran or was told of. `unknown`: the token may not read it. */
export const forgeCheckSchema = z.object({
  name: z.string(),
  state: z.enum(['pending', 'passed', 'failed', 'unknown']),
  summary: z.string().optional(),
  url: z.string().optional(),
})
export type ForgeCheck = z.infer<typeof forgeCheckSchema>

/** A comment, a review, or a review's comment on a line. Anybody who can reach the forge may have written it. */
export const forgeCommentSchema = z.object({
  id: z.string(),
  author: z.string(),
  text: z.string(),
  verdict: z.enum(['approved', 'changes_requested']).optional(),
  path: z.string().optional(),
  line: z.number().optional(),
  url: z.string().optional(),
  at: z.number(),
  /** The agent has landed since it was told of this. */
  answered: z.boolean().optional(),
})
export type ForgeComment = z.infer<typeof forgeCommentSchema>

export const issueSchema = z.object({
  project: z.string(),
  number: z.number().int().positive(),
  url: z.string(),
})
export type Issue = z.infer<typeof issueSchema>

/** A task's branch on the remote, with its pull request if a forge has one. */
export const pullRequestViewSchema = z.object({
  project: z.string(),
  branch: z.string(),
  /** The real target. */
  into: z.string(),
  /** The branch of the task that it is stacked on, until that is merged. */
  stacked_on: z.string().optional(),
  state: pullRequestStateSchema,
  /** When its last land was. */
  pushed_at: z.number(),
  /** When the branch was found merged or deleted. */
  closed_at: z.number().optional(),
  head: z.string().optional(),
  /** The files that would not merge. */
  conflicts: z.array(z.string()),
  compare_url: z.string().optional(),
  forge: forgeKindSchema.optional(),
  number: z.number().optional(),
  url: z.string().optional(),
  /** Those of `head`. */
  checks: z.array(forgeCheckSchema),
  /** The newest, oldest first. */
  comments: z.array(forgeCommentSchema),
  /** Why it could not be opened, or why the rest may be out of date. */
  error: errorSchema.optional(),
})
export type PullRequestView = z.infer<typeof pullRequestViewSchema>

/** Whether trouble with a remote or a forge ends with nobody doing anything. */
export function passesByItself({ code }: ErrorInfo): boolean {
  return ['remote_unreachable', 'forge_unreachable', 'rate_limited'].includes(code)
}

/** A comment's time cannot decide this, because one that was written before a land may be fetched only after it. */
export function unanswered(comments: readonly ForgeComment[]): ForgeComment[] {
  return comments.filter(({ answered }) => !answered)
}
