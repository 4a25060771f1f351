import { z } from 'zod'
import { command, query } from './method'

const ofSession = z.object({ session: z.string() })

const runViewSchema = z.object({
  /** The `worktree.run` command. Missing if the settings have none. */
  command: z.string().optional(),
  /** The first of the worktree's ten ports. */
  port: z.number().optional(),
  /** The call of the latest run, which has its output. */
  call: z.string().optional(),
  running: z.boolean(),
})
export type RunView = z.infer<typeof runViewSchema>

export const worktreeRunsApi = {
  /** Null if the session has no worktree on disk. */
  'worktrees.runOf': query(ofSession, runViewSchema.nullable(), ['worktree', 'settings']),
  /** Starts the `worktree.run` command, unless it is running. */
  'worktrees.run': command(ofSession, runViewSchema),
  /** Returns when the command's processes are gone. */
  'worktrees.stop': command(ofSession, runViewSchema),
}
