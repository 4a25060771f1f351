import type { ErrorInfo } from '@shared/failure'
import type { z } from 'zod'
import type { Call, Caller } from '../../../base/calls/call'
import type { Foundation } from '../../../coordination/foundation'
import type { AtomicBatches } from '../../../projects/repos/atomic/atomic-batches'
import type { FanOut, Scope } from '../../../projects/repos/fan-out'
import type { GitCommands } from '../../../projects/repos/git-commands'
import { type ProjectOutcome, succeeded, summaryOf } from '../../../projects/repos/outcome'
import { type Filter, selectMembers, selectWithRoot } from '../../../projects/repos/selection'
import { sessionArgument } from '../swarm/arguments'
import type { Answer, Tool } from '../tool'
import { DEFAULT_TIMEOUT_S } from './arguments'

export interface ReposServices extends Foundation<'workspace' | 'calls' | 'pause'> {
  fanOut: FanOut
  atomicBatches: AtomicBatches
  git: GitCommands
  /** Where to act for an agent whose session has a worktree. */
  worktreeOf: (caller: Caller, session?: string) => Scope['worktreeOf']
}

interface ReposTool<Input extends z.ZodObject> extends Omit<Tool<Input>, 'toolset' | 'run'> {
  /** With no filter, leave the root out unless it is the only project. */
  withoutRoot?: true
  /** The caller's worktree, if it has one, plays no part. */
  ownCheckouts?: true
  run(
    args: z.output<Input>,
    scopeOf: (filter: Filter) => Scope,
    call: Call,
  ): Answer | Promise<Answer | ProjectOutcome[]>
}

/** Gives a tool what all of this toolset share: the pause, the deadline, and the choice of projects and folders. */
export function reposTool<Input extends z.ZodObject>(services: ReposServices, tool: ReposTool<Input>): Tool {
  const { workspace, calls, pause, worktreeOf } = services
  const { withoutRoot, ownCheckouts, ...described } = tool
  return {
    ...described,
    toolset: 'repos',
    input: ownCheckouts ? tool.input : tool.input.extend({ session: sessionArgument }),
    async run(args: z.output<Input>, caller, call) {
      const session = typeof args.session === 'string' ? args.session : undefined
      if (tool.effect !== 'reads') await pause.hold(call)
      const scopeOf = (filter: Filter): Scope => ({
        call,
        projects: (withoutRoot ? selectMembers : selectWithRoot)(workspace, filter),
        worktreeOf: ownCheckouts ? undefined : worktreeOf(caller, session),
        worktreeOnly: tool.effect !== 'reads' && (filter.project ?? filter.projects) === undefined,
      })
      const seconds = typeof args.timeout_s === 'number' ? args.timeout_s : DEFAULT_TIMEOUT_S
      const deadline = setTimeout(() => void calls.cancel(call.id, `It timed out after ${seconds} s.`), seconds * 1000)
      try {
        const result = await tool.run(args, scopeOf, call)
        return Array.isArray(result) ? perProject(result) : result
      } finally {
        clearTimeout(deadline)
      }
    },
  }
}

// The first few say what went wrong; `results` has them all.
const MAX_NAMED_FAILURES = 3

/** The answer of a tool that acts per project. */
export function perProject(outcomes: readonly ProjectOutcome[]): Answer {
  const summary = summaryOf(outcomes)
  const results = outcomes.map((outcome) => {
    const { project, fields, ...reasons } = outcome
    return { project, success: succeeded(outcome), ...reasons, ...fields }
  })
  const error = errorOf(outcomes)
  const headline =
    summary.total === 0
      ? 'No project was selected, so nothing was done. meta_list_projects shows the projects and their tags.'
      : undefined
  return { data: { ...(error && { error }), summary, results }, isError: error !== undefined, headline }
}

/** Set when projects failed and none succeeded. */
export function errorOf(outcomes: readonly ProjectOutcome<unknown>[]): ErrorInfo | undefined {
  const failed = outcomes.filter(({ error }) => error !== undefined)
  if (failed.length === 0 || outcomes.some(succeeded)) return undefined
  const named = failed
    .slice(0, MAX_NAMED_FAILURES)
    .map(({ project, error = '' }) => `In "${project}": ${error.replace(/\.?$/, '.')}`)
  if (failed.length > named.length) named.push(`And ${failed.length - named.length} more.`)
  return { code: 'projects_failed', message: `No project succeeded. ${named.join(' ')}` }
}
