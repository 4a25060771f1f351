import { z } from 'zod'
import { changesetViewSchema } from './changesets'
import { launchRequestSchema, launchViewSchema } from './launches'
import { issueSchema, pullRequestViewSchema } from './pull-requests'
import { sessionViewSchema } from './sessions'
import { usageSchema } from './steering'

export const MAX_TASKS_PER_ADD = 1000
export const MAX_AFTER = 100

export const taskStatusSchema = z.enum([
  'proposed',
  'blocked',
  'queued',
  'working',
  'needs_you',
  'waiting',
  'landed',
  'unlanded',
  'failed',
  'no_change',
  'cancelled',
])
export type TaskStatus = z.infer<typeof taskStatusSchema>

const ENDED: readonly TaskStatus[] = ['landed', 'unlanded', 'failed', 'no_change', 'cancelled']

/** Whether nothing more will happen to a task, unless somebody takes it up again. */
export function hasEnded(status: TaskStatus): boolean {
  return ENDED.includes(status)
}

/** What a task that is `needs_you` waits for. `agent`: its program stands still, at a dialog or an error. */
export const taskNeedSchema = z.enum(['question', 'permission', 'budget', 'stop', 'conflict', 'review', 'agent'])
export type TaskNeed = z.infer<typeof taskNeedSchema>

export const taskActionSchema = z.enum(['start', 'continue', 'land', 'cancel', 'dismiss'])
export type TaskAction = z.infer<typeof taskActionSchema>

/** `operator`: added or launched by the operator. `agent`: from `task_add`. `session`: from `task_start`. */
export const taskOriginSchema = z.enum(['operator', 'agent', 'session', 'automation'])

/** All that follows from a task's sessions, launches and changesets. */
export const standingSchema = z.object({
  status: taskStatusSchema,
  /** Why it has this status, in a sentence. It may quote an agent or its program. */
  why: z.string(),
  need: taskNeedSchema.optional(),
  /** It is `blocked` behind this task, which has ended without landing. */
  stuck_behind: z.string().optional(),
  /** What the operator can do with it now. */
  actions: z.array(taskActionSchema),
  /** The latest of each. */
  agent: z.string().optional(),
  launch: z.string().optional(),
  session: z.string().optional(),
  /** The open changeset that its status is about, or else the latest. */
  changeset: z.string().optional(),
  /** Its folder, while that is on disk. */
  worktree: z.string().optional(),
  /** How many files it has changed, landed or not. */
  files: z.number(),
  /** What has landed, oldest first. */
  commits: z.array(z.object({ project: z.string(), commit: z.string() })),
  usage: usageSchema.optional(),
})
export type Standing = z.infer<typeof standingSchema>

export const taskRowSchema = standingSchema.extend({
  task: z.string(),
  /** The first line of its text. It may begin with the task key. */
  title: z.string(),
  task_key: z.string().optional(),
  origin: taskOriginSchema,
  launcher: z.string().optional(),
  /** The ids of the tasks that must land before it starts. */
  after: z.array(z.string()),
  /** From `task_add`: the agent that added it, and the task that this agent was working on. */
  proposed_by: z.string().optional(),
  parent: z.string().optional(),
  /** The automation that it is a run of. */
  automation: z.string().optional(),
  /** It has `failed`, and the operator has seen that. */
  dismissed: z.boolean().optional(),
  created_at: z.number(),
  /** When it took its present status. */
  updated_at: z.number(),
})
export type TaskRow = z.infer<typeof taskRowSchema>

/** Whether a task belongs under "Needs you". */
export function needsOperator({ status, dismissed }: Pick<TaskRow, 'status' | 'dismissed'>): boolean {
  return status === 'needs_you' || status === 'unlanded' || (status === 'failed' && !dismissed)
}

export const taskStepSchema = z.object({ at: z.number(), status: taskStatusSchema, why: z.string() })
export type TaskStep = z.infer<typeof taskStepSchema>

/** Every list is oldest first. */
export const taskStorySchema = taskRowSchema.extend({
  text: z.string(),
  model: z.string().optional(),
  projects: z.array(z.string()).optional(),
  unattended: z.boolean().optional(),
  sessions: z.array(sessionViewSchema),
  launches: z.array(launchViewSchema),
  changesets: z.array(changesetViewSchema),
  issue: issueSchema.optional(),
  /** The branches that its lands went to, where those reach the target by a pull request. */
  pull_requests: z.array(pullRequestViewSchema),
  /** The refs that hold its work that has not landed. */
  saved_refs: z.array(z.string()),
  /** The statuses that it has had. */
  history: z.array(taskStepSchema),
})
export type TaskStory = z.infer<typeof taskStorySchema>

export const taskRequestSchema = launchRequestSchema.extend({
  /** Its pull request closes this issue. */
  issue: issueSchema.optional(),
  /** Each is a task's id or key, or the place in the same list of another new task, counted from 0. */
  after: z
    .array(z.union([z.string(), z.number().int().nonnegative()]))
    .max(MAX_AFTER)
    .optional(),
})
export type TaskRequest = z.infer<typeof taskRequestSchema>
