import { z } from 'zod'
import { mergedViewSchema } from '../merged-file'
import { changesetViewSchema } from '../changesets'
import { noticeLevelSchema, noticeSchema } from '../notices'
import { sessionViewSchema } from '../sessions'
import { command, nothing, query, waitOption } from './method'

/** One path of a side, at the level that it has by itself. */
const sidePathSchema = z.object({
  path: z.string(),
  other_path: z.string(),
  level: noticeLevelSchema,
  lines: noticeSchema.shape.lines,
  name: z.string().optional(),
  changed_by: noticeSchema.shape.changed_by,
})
export type SidePath = z.infer<typeof sidePathSchema>

const overlapSideSchema = z.object({
  session: z.string(),
  agent: z.string(),
  title: z.string(),
  /** As this side sees it: the holder of a claim meets only `same_file`. */
  level: noticeLevelSchema,
  /** This side's paths that the overlap is about. Empty for a duplicate that shares none. */
  paths: z.array(z.string()),
  /** What each of `paths` meets, highest level first. A path may come more than once. A run of format 1 lacks it. */
  meets: z.array(sidePathSchema).optional(),
  /** For a `conflict`: the lines that would not merge, in this side's version of its first path. */
  lines: noticeSchema.shape.lines,
  /** The last notice about the other side that reached this agent. Its level may be lower than the overlap's by now. */
  told: z.object({ level: noticeLevelSchema, at: z.number(), call: z.string().optional() }).optional(),
})
export type OverlapSide = z.infer<typeof overlapSideSchema>

/** Two live sessions, at the highest level that either has for the other. */
export const overlapPairSchema = z.object({
  level: noticeLevelSchema,
  by: noticeSchema.shape.by,
  task_key: z.string().optional(),
  sides: z.tuple([overlapSideSchema, overlapSideSchema]),
})
export type OverlapPair = z.infer<typeof overlapPairSchema>

/** Names the overlap of these two sessions, in either order. */
export function pairId(sessions: readonly string[]): string {
  return sessions.toSorted().join('~')
}

const worktreeViewSchema = z.object({
  session: z.string(),
  agent: z.string(),
  /** Missing once it has been removed. */
  path: z.string().optional(),
  /** The agent brought it, so it is never removed. */
  adopted: z.boolean(),
  /** Missing until it has been measured. */
  bytes: z.number().optional(),
  /** The ref that holds its unlanded edits, which `sessions.restore` brings back. */
  saved_ref: z.string().optional(),
})
export type WorktreeView = z.infer<typeof worktreeViewSchema>

/** A conflicted file as a whole: its new `content`, or `take` for one side as it is, be that binary or no file. */
const resolutionSchema = z.object({
  path: z.string(),
  content: z.string().optional(),
  /** That side in each hunk, with all that merged cleanly. In a file without hunks, that side as it is. */
  take: z.enum(['ours', 'theirs']).optional(),
})
export type Resolution = z.infer<typeof resolutionSchema>

export const overlapsApi = {
  /** Highest level first. A path with over 50 sessions gives no pairs. `truncated`: there are more than `limit`. */
  'overlaps.list': query(
    z.object({ near: z.boolean().default(false), limit: z.number().int().positive().max(5000).default(500) }),
    z.object({ pairs: z.array(overlapPairSchema), truncated: z.boolean() }),
    ['session', 'notice', 'overlap', 'changeset'],
  ),
  /** The innermost functions and classes of a file that two live sessions have both changed. */
  'overlaps.meeting': query(
    z.object({ sessions: z.tuple([z.string(), z.string()]), path: z.string() }),
    z.array(z.string()),
    ['edits', 'changeset'],
  ),
  'changesets.merged': query(z.object({ changeset: z.string(), path: z.string() }), mergedViewSchema),
  /** As `resolve_and_land`. With the `revision` that was read, it is refused if somebody else has resolved it since. */
  'changesets.resolve': command(
    z.object({
      changeset: z.string(),
      resolutions: z.array(resolutionSchema).min(1),
      revision: z.number().optional(),
      ...waitOption,
    }),
    changesetViewSchema,
  ),
  /** The worktrees on disk, and those that are gone but left saved edits. */
  'worktrees.list': query(nothing, z.array(worktreeViewSchema), ['worktree', 'session']),
  /** Brings an ended session's saved edits back into a worktree. */
  'sessions.restore': command(z.object({ session: z.string() }), sessionViewSchema),
}
