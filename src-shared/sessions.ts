import { z } from 'zod'
import { noticeSchema } from './notices'

/** `active` and `idle` sessions are live. */
export const sessionStateSchema = z.enum(['active', 'idle', 'ended', 'expired'])
export type SessionState = z.infer<typeof sessionStateSchema>

export const sessionViewSchema = z.object({
  session: z.string(),
  agent: z.string(),
  state: sessionStateSchema,
  title: z.string(),
  task: z.string(),
  task_key: z.string().optional(),
  /** The task that it belongs to. A session that a land began may belong to none. */
  task_id: z.string().optional(),
  model: z.string().optional(),
  /** Set for a session of another host, whose agent is then called NAME@MACHINE. */
  machine: z.string().optional(),
  /** Set for work whose session has ended, and that is in flight until this branch is merged or deleted. */
  branch: z.string().optional(),
  paths: z.array(z.string()),
  claims: z.array(z.string()),
  /** Files that it has changed and not yet landed. */
  changed: z.array(z.string()),
  worktree: z.string().optional(),
  /** The call that began it. */
  call: z.string().optional(),
  started_at: z.number(),
  active_at: z.number(),
  ended_at: z.number().optional(),
})
export type SessionView = z.infer<typeof sessionViewSchema>

/** A notice that reached its agent, and the call whose answer carried it. */
export const toldSchema = z.object({ at: z.number(), call: z.string().optional(), notice: noticeSchema })
export type Told = z.infer<typeof toldSchema>
