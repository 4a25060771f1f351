import type { z } from 'zod'
import type { Call, Caller } from '../../calls/call'
import type { CallTable } from '../../calls/call-table'
import type { Pause } from '../../calls/pause'
import type { Batches } from '../../repos/batches'
import type { FanOut, Scope } from '../../repos/fan-out'
import type { GitCommands } from '../../repos/git-commands'
import { type Filter, selectMembers, selectWithRoot } from '../../repos/selection'
import type { Project } from '../../workspace/project'
import type { Workspace } from '../../workspace/workspace'
import type { Answer, Tool } from '../tool'
import { DEFAULT_TIMEOUT_S } from './arguments'

export interface ReposServices {
  workspace: Workspace
  calls: CallTable
  pause: Pause
  fanOut: FanOut
  batches: Batches
  git: GitCommands
  /** The folder in which to act for an agent whose session has a worktree. It throws if that has gone. */
  worktreeOf?: (caller: Caller, project: Project) => string | undefined
}

interface ReposTool<Input extends z.ZodObject> extends Omit<Tool<Input>, 'toolset' | 'run'> {
  /** With no filter, leave the root out unless it is the only project. */
  withoutRoot?: true
  /** Act on the projects' own checkouts, also for an agent that has a worktree. */
  ownCheckouts?: true
  run(args: z.output<Input>, scopeOf: (filter: Filter) => Scope, call: Call): Answer | Promise<Answer>
}

/** Gives a tool what all of this toolset share: the pause, the deadline, and the choice of projects and folders. */
export function reposTool<Input extends z.ZodObject>(services: ReposServices, tool: ReposTool<Input>): Tool<Input> {
  const { workspace, calls, pause, worktreeOf } = services
  const { withoutRoot, ownCheckouts, ...described } = tool
  return {
    ...described,
    toolset: 'repos',
    async run(args, caller, call) {
      if (tool.effect !== 'reads') await pause.hold(call)
      const scopeOf = (filter: Filter): Scope => ({
        call,
        projects: (withoutRoot ? selectMembers : selectWithRoot)(workspace, filter),
        worktreeOf: ownCheckouts ? undefined : (project) => worktreeOf?.(caller, project),
      })
      const seconds = typeof args.timeout_s === 'number' ? args.timeout_s : DEFAULT_TIMEOUT_S
      const deadline = setTimeout(() => void calls.cancel(call.id, `It timed out after ${seconds} s.`), seconds * 1000)
      try {
        return await tool.run(args, scopeOf, call)
      } finally {
        clearTimeout(deadline)
      }
    },
  }
}
