import { errorSchema } from '@shared/failure'
import { forgeCheckSchema, forgeCommentSchema, type Issue, pullRequestLinkSchema } from '@shared/pull-requests'
import { z } from 'zod'
import { type Session, titleOf } from '../../coordination/sessions/session'
import { TASK_BRANCHES } from '../../coordination/targets'

const MAX_SLUG_LENGTH = 40

/** What the forge last said of a pull request. */
const onForgeSchema = pullRequestLinkSchema.extend({
  base: z.string(),
  /** The `pushedAt` of the land that it was last opened or updated for. */
  updatedFor: z.number(),
  /** Names the description as the host last wrote it. One that a person has edited is left alone. */
  bodyHash: z.string(),
  checks: z.array(forgeCheckSchema),
  /** The newest. */
  comments: z.array(forgeCommentSchema),
  /** The ids of all comments that the agent was sent. */
  told: z.array(z.string()),
})
export type OnForge = z.infer<typeof onForgeSchema>

/** A task's branch on the remote. */
export const pullRequestSchema = z.object({
  /** Also the id of the guest session that stands for the branch. */
  id: z.string(),
  project: z.string(),
  ref: z.string(),
  /** The real target. */
  into: z.string(),
  /** The branch of the task that it is stacked on, while that is open. */
  below: z.string().optional(),
  /** The last head of the branch that was below it and has been merged. It is still to follow that merge. */
  outgrown: z.string().optional(),
  /** Where it left that branch, if following that merge has conflicts. Its agent's merge begins there. */
  parted: z.string().optional(),
  /** The changeset with which it follows that merge. */
  following: z.string().optional(),
  agent: z.string(),
  /** The last session that worked on the branch. */
  session: z.string(),
  title: z.string(),
  taskKey: z.string().optional(),
  taskId: z.string().optional(),
  /** The newest that have landed on it, oldest first. */
  changesets: z.array(z.string()).default([]),
  compare: z.string().optional(),
  /** Workspace paths. */
  files: z.array(z.string()),
  pushedAt: z.number(),
  /** Its last known head, and where that left the branch that it is to be merged into. */
  head: z.string().optional(),
  fork: z.string().nullable().optional(),
  /** Where the branches were at the last check that found no merge. */
  checked: z.object({ head: z.string(), target: z.string(), base: z.string().optional() }).optional(),
  /** The workspace paths that would not merge. */
  conflicts: z.array(z.string()).default([]),
  /** Merged or deleted, so the task's next land gets a new branch. */
  closed: z.boolean(),
  closedAt: z.number().optional(),
  /** It was deleted, and no merge was found. */
  isDeleted: z.boolean().optional(),
  /** It was merged into this other task's branch, and reaches the target with that. */
  carriedBy: z.string().optional(),
  forge: onForgeSchema.optional(),
  forgeError: errorSchema.optional(),
})
export type PullRequest = Readonly<z.infer<typeof pullRequestSchema>>

/** What landing needs to know of a task. */
export interface TaskBrief {
  id: string
  title: string
  /** The ids of the tasks that it comes after. */
  after: readonly string[]
  /** The ids of the sessions that have worked on it. */
  sessions: readonly string[]
  issue?: Issue
  text(): string
}

/** By id or task key. */
export type FindTask = (name: string) => TaskBrief | undefined

/** The branch that a pull request asks to be merged into now. */
export function baseRefOf({ below, into }: PullRequest): string {
  return below ?? into
}

/** Whether its work is still on its way. A branch whose pull request was closed can be taken up again, but is not. */
export function isInFlight({ closed, forge }: PullRequest): boolean {
  return !closed && forge?.state !== 'closed'
}

/** Such as `swarmdeck/bill-42-k3x9tq`. The session's id keeps agents and machines apart. */
export function taskBranchOf({ id, task, taskKey }: Session, isTaken: (ref: string) => boolean): string {
  const words = (taskKey ?? titleOf(task)).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
  const slug = words
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/^-|-$/g, '')
  const first = `${TASK_BRANCHES}${slug || 'task'}-${id.slice(-6)}`
  let ref = first
  for (let count = 2; isTaken(ref); count++) ref = `${first}-${count}`
  return ref
}
