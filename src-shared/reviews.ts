import { z } from 'zod'

export const MAX_COMMENT_LENGTH = 4000
export const MAX_LINE_COMMENTS = 50

const commentText = z.string().max(MAX_COMMENT_LENGTH)

export const lineCommentSchema = z.object({
  path: z.string().max(4096),
  /** In the file as the changeset leaves it. */
  line: z.number().int().positive(),
  text: commentText.min(1),
})
export type LineComment = z.infer<typeof lineCommentSchema>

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
  at: z.number(),
  untrusted: remarksSchema,
})
export type Review = z.infer<typeof reviewSchema>

/** How one changed path stands in review. Without `cleared_by` it still needs an approval. */
export const reviewedPathSchema = z.object({
  path: z.string(),
  owners: z.array(z.string()),
  /** An auto rule, or who approved it. */
  cleared_by: z.string().optional(),
})
export type ReviewedPath = z.infer<typeof reviewedPathSchema>
