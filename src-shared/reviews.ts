import { z } from 'zod'

export const MAX_COMMENT_LENGTH = 4000
export const MAX_LINE_COMMENTS = 50
export const MAX_QUOTE_LENGTH = 200

const commentText = z.string().max(MAX_COMMENT_LENGTH)

export const lineCommentSchema = z.object({
  path: z.string().max(4096),
  /** In the file as the change leaves it. With `removed`, in the file as it was. */
  line: z.number().int().positive(),
  removed: z.boolean().optional(),
  /** The start of the line, by which it is found again when the file has changed. */
  quote: z.string().max(MAX_QUOTE_LENGTH).optional(),
  text: commentText.min(1),
})
export type LineComment = z.infer<typeof lineCommentSchema>

/** Where a comment is. */
export type Spot = Omit<LineComment, 'text'>

export function spotName({ path, line, removed }: Spot): string {
  return removed ? `${path}, removed line ${line}` : `${path}:${line}`
}

/** A comment on a line, as an agent reads it. */
export function lineCommentText(comment: LineComment): string {
  const quote = comment.quote?.trim()
  return `${spotName(comment)}: ${comment.text}${quote ? `\n  > ${quote}` : ''}`
}

export const remarksSchema = z.object({
  comment: commentText.optional(),
  lines: z.array(lineCommentSchema).max(MAX_LINE_COMMENTS).optional(),
})
export type Remarks = z.infer<typeof remarksSchema>

export const verdictSchema = z.enum(['approve', 'reject', 'comment'])
export type Verdict = z.infer<typeof verdictSchema>

export const reviewSchema = z.object({
  by: z.string(),
  verdict: verdictSchema,
  /** The revision of the changeset that was reviewed. An approval counts for no other. */
  revision: z.number(),
  /** The earlier changeset that it was given on, from which this one has kept it. */
  changeset: z.string().optional(),
  at: z.number(),
  untrusted: remarksSchema,
})
export type Review = z.infer<typeof reviewSchema>

/** The changeset of the latest earlier round that was reviewed. */
export function lastReviewedRound(reviews: readonly Review[] = []): string | undefined {
  return reviews.findLast(({ changeset }) => changeset !== undefined)?.changeset
}

/** Those whose last word on a changeset as it is now is a comment, with no approval after it. */
export function commentersOf({ reviews = [], revision }: { reviews?: readonly Review[]; revision: number }): string[] {
  const last = new Map(reviews.filter((one) => one.revision === revision).map(({ by, verdict }) => [by, verdict]))
  return [...last].flatMap(([by, verdict]) => (verdict === 'comment' ? [by] : []))
}

/** How one changed path stands in review. Without `cleared_by` it still needs an approval. */
export const reviewedPathSchema = z.object({
  path: z.string(),
  owners: z.array(z.string()),
  /** An auto rule, `unowned`, or who approved it. */
  cleared_by: z.string().optional(),
})
export type ReviewedPath = z.infer<typeof reviewedPathSchema>
