import { Failure } from '@shared/failure'
import { z } from 'zod'
import type { Caller, Call } from '../../../base/calls/call'
import type { ReadVersions } from '../../../coordination/read-versions'
import type { Session } from '../../../coordination/sessions/session'
import type { Sessions } from '../../../coordination/sessions/sessions'
import type { Changesets } from '../../../landing/changesets/changesets'
import type { Inspection } from '../../../landing/inspection'
import type { CommitLog } from '../../../projects/history/commit-log'
import { atRevision, type CommitOf, type Places } from '../../../projects/history/places'
import { sessionArgument } from '../swarm/arguments'
import type { Tool, Answer } from '../tool'

export interface HistoryParts {
  sessions: Sessions
  readVersions: ReadVersions
  places: Places
  commits: CommitLog
  landing: { changesets: Changesets; inspection: Inspection }
}

export const revision = z.string().min(1).max(1000).optional()
export const rev = revision.describe("Any git revision. Default: your session's base, else the target's head.")
export const file = z.string().describe('A file, from the workspace root.')
export const scope = z.string().optional().describe('A file or folder, from the workspace root. Default: everything.')
export const cursor = z.string().max(100_000).optional().describe('The "next" of the last page.')
export const lineRange = {
  offset: z.number().int().min(0).optional().describe('How many lines to skip, such as the last "next_offset".'),
  limit: z.number().int().min(1).optional().describe('The most lines to give. Default: as many as fit.'),
}

interface HistoryTool<Input extends z.ZodObject> extends Omit<Tool<Input>, 'toolset' | 'effect' | 'run'> {
  run(args: z.output<Input>, session: Session | undefined, caller: Caller, call: Call): Promise<Answer['data']>
}

/** Gives a tool what all of this toolset share: it only reads, and it does so for the caller's session, if any. */
export function historyTool<Input extends z.ZodObject>(sessions: Sessions, tool: HistoryTool<Input>): Tool {
  return {
    ...tool,
    toolset: 'history',
    effect: 'reads',
    fetches: 'when_stale',
    input: tool.input.extend({ session: sessionArgument }),
    async run(args: z.output<Input>, caller, call) {
      const session = sessions.optional(caller, typeof args.session === 'string' ? args.session : undefined)
      return { session: session?.id, data: await tool.run(args, session, caller, call) }
    },
  }
}

export function chosenCommit(places: Places, session: Session | undefined, named: string | undefined): CommitOf {
  return named === undefined ? places.atBase(session) : atRevision(named)
}

export function refuseBesideChangeset(revisions: Record<string, string | undefined>): void {
  const [name] = Object.entries(revisions).find(([, given]) => given !== undefined) ?? []
  if (name) throw new Failure('invalid_arguments', `Give "changeset" or "${name}", not both.`)
}
