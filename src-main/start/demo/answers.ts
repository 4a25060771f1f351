import { z } from 'zod'
import { packSchema } from '@shared/answers'
import { outcomeSchema } from '@shared/changesets'
import { errorSchema } from '@shared/failure'
import { noticeSchema } from '@shared/notices'

/** The parts of tool results that the story reads. */

/** What any result may hold. */
export const answerSchema = z.looseObject({
  status: z.string().optional(),
  error: errorSchema.optional(),
  notices: z.array(noticeSchema).default([]),
  stopped_by: z.array(noticeSchema).default([]),
  context: packSchema.optional(),
})
export type Answer = z.infer<typeof answerSchema>

export const startSchema = z.object({
  session: z.string(),
  base: z.string(),
  worktree: z.string().optional(),
  context: packSchema,
})
export type Start = z.infer<typeof startSchema>

export const landSchema = outcomeSchema.extend({ changeset: z.string() })
export type Land = z.infer<typeof landSchema>
