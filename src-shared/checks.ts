import { z } from 'zod'
import { checkResultSchema } from './changesets'

/** `bisect` looks for the commit that turned a branch red. */
const checkPurposeSchema = z.enum(['gate', 'health', 'bisect'])

const changesetNameSchema = z.object({ agent: z.string(), title: z.string() })

export const checkStartSchema = z.object({
  name: z.string(),
  call: z.string(),
  project: z.string(),
  ref: z.string(),
  commit: z.string(),
  purpose: checkPurposeSchema,
  /** How many changesets a gate judges in this run. */
  changesets: z.number().optional(),
  /** The first of them. */
  first: changesetNameSchema.optional(),
  /** How many more lie below them, which had not landed when the run began. */
  on_top_of: z.number().optional(),
  /** The changeset that it leaves out, in case that is the cause of another run's failure. */
  without: changesetNameSchema.optional(),
  started_at: z.number(),
})
export type CheckStart = z.infer<typeof checkStartSchema>

export const checkRunSchema = checkStartSchema.extend({
  passed: z.boolean(),
  /** It was ended before it had a result. */
  cancelled: z.boolean().optional(),
  /** Why the queue cancelled it, having no more use for its result. */
  thrown_away: z.string().optional(),
  output: z.string(),
  ended_at: z.number(),
})
export type CheckRun = z.infer<typeof checkRunSchema>

export const suspectSchema = z.object({
  commit: z.string(),
  /** Missing, like `changeset`, for a commit that was not landed here. */
  agent: z.string().optional(),
  changeset: z.string().optional(),
  untrusted: z.object({ title: z.string(), author: z.string().optional() }),
})
export type Suspect = z.infer<typeof suspectSchema>

export const checkHealthSchema = checkResultSchema.extend({
  /** The commit of its newest result. */
  commit: z.string(),
  /** When it last went from passing to failing, or back. */
  since: z.number(),
  /** Newest first. None if it failed before anything landed. */
  suspects: z.array(suspectSchema),
  narrowing: z.boolean(),
})
export type CheckHealth = z.infer<typeof checkHealthSchema>

export const branchHealthSchema = z.object({
  project: z.string(),
  ref: z.string(),
  red: z.boolean(),
  /** The newest result of each check that is not a gate. */
  checks: z.array(checkHealthSchema),
  /** Those that have no result yet. */
  unchecked: z.array(z.string()),
  gates: z.array(z.string()),
  review: z.boolean(),
})
export type BranchHealth = z.infer<typeof branchHealthSchema>
