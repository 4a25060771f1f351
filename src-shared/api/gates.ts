import { z } from 'zod'
import { changesetViewSchema } from '../changesets'
import { branchHealthSchema, checkRunSchema, checkStartSchema } from '../checks'
import { remarksSchema, reviewedPathSchema, verdictSchema } from '../reviews'
import { command, nothing, query, waitOption } from './method'
import { patchSchema } from './swarm'

/** Each takes a few git processes to plan, and becomes a commit. */
export const MAX_REVERTED = 500

const changesetId = z.object({ changeset: z.string() })

const revertScopeSchema = z.union([changesetId, z.object({ session: z.string() }), z.object({ agent: z.string() })])
export type RevertScope = z.infer<typeof revertScopeSchema>

const revertPreviewSchema = patchSchema.extend({
  /** Newest first. `obstacle` says why one cannot be reverted with the rest, and `conflicts` in which files. */
  changesets: z.array(
    z.object({
      changeset: z.string(),
      title: z.string(),
      obstacle: z.enum(['conflict', 'undone', 'other_branch']).optional(),
      conflicts: z.array(z.string()),
    }),
  ),
  /** Older ones are left for another revert. */
  more: z.boolean(),
})
export type RevertPreview = z.infer<typeof revertPreviewSchema>

/** Checks, review and revert. */
export const gatesApi = {
  /** `ended` is newest first. */
  'checks.runs': query(nothing, z.object({ running: z.array(checkStartSchema), ended: z.array(checkRunSchema) }), [
    'check',
  ]),
  /** Each project's target, and every other branch with a result. Red ones come first. */
  'checks.branches': query(nothing, z.array(branchHealthSchema), ['branch', 'settings']),
  /** The projects that have commit hooks, which lands do not run, and no gate. */
  'checks.hooks': query(nothing, z.array(z.object({ project: z.string(), hooks: z.array(z.string()) })), ['settings']),
  /** Runs a branch's checks now, whatever failure is remembered. */
  'checks.recheck': command(z.object({ project: z.string(), ref: z.string() }), nothing),
  /** The same for a changeset that failed its checks. It lands if they pass. */
  'changesets.recheck': command(changesetId.extend(waitOption), changesetViewSchema),

  /** Empty unless the changeset is open, and for a branch that needs review. */
  'changesets.reviewed': query(changesetId, z.array(reviewedPathSchema), ({ changeset }) => [
    `changeset ${changeset}`,
    'settings',
  ]),
  /** What has changed since its last earlier round that was reviewed. */
  'changesets.since_review': query(changesetId, patchSchema, ({ changeset }) => [`changeset ${changeset}`]),
  /** A verdict is refused if `revision` is no longer the changeset's own. A comment is taken in any state. */
  'changesets.review': command(
    changesetId.extend({
      ...remarksSchema.shape,
      verdict: verdictSchema,
      revision: z.number().optional(),
      ...waitOption,
    }),
    changesetViewSchema,
  ),

  'reverts.preview': query(revertScopeSchema, revertPreviewSchema),
  /** Reverts all or none. Answers with the newest of them once it is `reverted`, until then with the revert itself. */
  'changesets.revert': command(
    z.object({
      changesets: z.array(z.string()).min(1).max(MAX_REVERTED),
      reason: z.string().max(4000).optional(),
      ...waitOption,
    }),
    changesetViewSchema,
  ),
}
