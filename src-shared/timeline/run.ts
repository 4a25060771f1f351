import { z } from 'zod'
import { attentionSchema } from '../attention'
import { mergedViewSchema } from '../merged-file'
import { agentViewSchema } from '../agents'
import { overlapPairSchema } from '../api/overlaps'
import { patchSchema } from '../api/swarm'
import { callDetailsSchema, callRowSchema } from '../calls'
import { changesetViewSchema } from '../changesets'
import { eventSchema } from '../events'
import { sessionViewSchema, toldSchema } from '../sessions'
import { taskRowSchema, taskStorySchema } from '../tasks'

/** The stretch of the event log that a timeline shows at once, and that a run holds. */
export const MOST_EVENTS = 50_000

/** What happened in a workspace, to be looked at elsewhere. Lists are in the order that the host gives them. */
export const runSchema = z.object({
  exported_at: z.number(),
  /** The version of Swarmdeck that exported it. */
  exported_by: z.string(),
  /** The name of the workspace's folder. */
  workspace: z.string(),
  /** The newest, after those that the state before them rests on. */
  events: z.array(eventSchema),
  agents: z.array(agentViewSchema),
  sessions: z.array(sessionViewSchema),
  overlaps: z.array(overlapPairSchema),
  changesets: z.array(changesetViewSchema),
  calls: z.array(callRowSchema),
  /** These three are missing from a run that was exported before there were tasks. */
  tasks: z.array(taskRowSchema).optional(),
  task_stories: z.record(z.string(), taskStorySchema).optional(),
  needs_you: z.array(attentionSchema).optional(),
  /** The rest is by id, and only for the newest. */
  told: z.record(z.string(), z.array(toldSchema)),
  /** Of changesets, sessions, tasks and commits. */
  diffs: z.record(z.string(), patchSchema),
  /** Conflicted files with their markers, by changeset and path with a space between. */
  merged: z.record(z.string(), mergedViewSchema),
  call_details: z.record(z.string(), callDetailsSchema),
})
export type Run = z.infer<typeof runSchema>
