import { z } from 'zod'
import { type Session, titleOf } from '../../coordination/sessions/session'

export const TASK_BRANCHES = 'refs/heads/swarmdeck/'
const MAX_SLUG_LENGTH = 40

/** A task's branch on the remote. */
export const pullRequestSchema = z.object({
  /** Also the id of the guest session that stands for the branch. */
  id: z.string(),
  project: z.string(),
  ref: z.string(),
  /** The branch that it is to be merged into. */
  into: z.string(),
  agent: z.string(),
  /** The last session that landed on the branch. */
  session: z.string(),
  title: z.string(),
  taskKey: z.string().optional(),
  /** Workspace paths. */
  files: z.array(z.string()),
  pushedAt: z.number(),
  /** Where both branches were at the last check that found no merge. */
  checked: z.object({ head: z.string(), target: z.string() }).optional(),
  /** Merged or deleted. The record stays while the session lives, so that its next land gets a new branch. */
  closed: z.boolean(),
})
export type PullRequest = z.infer<typeof pullRequestSchema>

/** Such as `swarmdeck/bill-42-k3x9tq`. The session's id keeps agents and machines apart. */
export function taskBranchOf({ id, task, taskKey }: Session, earlier: number): string {
  const words = (taskKey ?? titleOf(task)).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
  const slug = words
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_SLUG_LENGTH)
    .replace(/^-|-$/g, '')
  return `${TASK_BRANCHES}${slug || 'task'}-${id.slice(-6)}${earlier > 0 ? `-${earlier + 1}` : ''}`
}
