// What GitHub's and Gitea's answers have in common.
import type { ForgeCheck, ForgeComment } from '@shared/pull-requests'
import { shortened } from '@shared/shortened'
import { withoutTokens } from '@shared/token-shape'
import { z } from 'zod'
import type { ForgeIssue, ForgePull } from './forge'

// A comment or a check's summary is read by a model, and its address leads to the rest.
const MAX_TEXT_LENGTH = 4000

const wholeText = z
  .string()
  .nullish()
  .transform((value) => withoutTokens(value ?? ''))
export const text = wholeText.transform((value) => shortened(value, MAX_TEXT_LENGTH))
const pageUrl = z.url({ protocol: /^https?$/ })
/** A check's address is whatever its reporter sent, and the window makes a link of it. */
export const link = pageUrl.transform(withoutTokens).optional().catch(undefined)
/** A deleted account has no user. */
export const author = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? 'ghost')
export const time = z
  .string()
  .nullish()
  .transform((value) => Date.parse(value ?? '') || 0)

export const rawPull = z.object({
  number: z.number(),
  html_url: pageUrl,
  state: z.enum(['open', 'closed']),
  merged_at: z.string().nullish(),
  body: wholeText,
  head: z.object({ sha: z.string(), ref: z.string(), repo: z.object({ id: z.number() }).nullish() }),
  base: z.object({ ref: z.string(), repo: z.object({ id: z.number() }).nullish() }),
})

export function pullOf({ number, html_url, state, merged_at, body, head, base }: z.infer<typeof rawPull>): ForgePull {
  return { number, url: html_url, state: merged_at ? 'merged' : state, body, head: head.sha, base: base.ref }
}
export const pull = rawPull.transform(pullOf)

export const issue = z
  .object({
    html_url: pageUrl,
    title: wholeText,
    body: wholeText,
    state: z.string(),
    pull_request: z.unknown().optional(),
  })
  .transform(({ html_url, title, body, state, pull_request }): ForgeIssue => {
    return { url: html_url, title, body, isOpen: state === 'open', isPullRequest: Boolean(pull_request) }
  })

export const rawComment = z.object({ id: z.number(), user: author, body: text, html_url: link, created_at: time })

export function commentOf(kind: string, raw: z.infer<typeof rawComment>): ForgeComment {
  return { id: `${kind}-${raw.id}`, author: raw.user, text: raw.body, url: raw.html_url, at: raw.created_at }
}

export const rawReview = rawComment.extend({ state: z.string(), submitted_at: time })

const VERDICTS: Record<string, ForgeComment['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes_requested',
  REQUEST_CHANGES: 'changes_requested',
}

/** The token's owner is shown their own drafts, which are not meant for anybody yet. */
export function isSubmitted({ state }: z.infer<typeof rawReview>): boolean {
  return state !== 'PENDING'
}

/** Nothing for a review that only holds comments on lines. */
export function reviewOf(review: z.infer<typeof rawReview>): ForgeComment[] {
  const verdict = VERDICTS[review.state]
  return verdict || review.body ? [{ ...commentOf('review', review), verdict, at: review.submitted_at }] : []
}

export const rawStatus = z.object({ context: text, description: text, target_url: link })

export function statusOf(status: z.infer<typeof rawStatus>, state: string): ForgeCheck {
  const verdict = state === 'pending' ? 'pending' : state === 'failure' || state === 'error' ? 'failed' : 'passed'
  return { name: status.context, state: verdict, summary: status.description || undefined, url: status.target_url }
}
