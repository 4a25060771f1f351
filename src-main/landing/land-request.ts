import type { Cause } from '@shared/events'
import type { Caller } from '../base/calls/call'
import { type Session, titleOf } from '../coordination/sessions/session'
import { newSession } from '../coordination/sessions/tasks'
import { basesOf } from './changesets/changeset'
import { type Aim, type Draft, hashOf } from './changesets/draft'
import type { FileChange } from './changesets/file-change'

/** What an agent asks of `commit_and_land`. */
export interface LandRequest extends Omit<Aim, 'session'> {
  session?: string
  message?: string
  changes?: readonly FileChange[]
  paths?: readonly string[]
  requestId?: string
  done?: boolean
  changeset?: string
  force?: boolean
}

export function messageFor(session: Session | undefined, { message, changes, paths }: LandRequest): string {
  const first = changes?.[0]?.path ?? paths?.[0] ?? 'files in a worktree'
  return message?.trim() || (session?.origin === 'task' ? titleOf(session.task) : `Change ${first}`)
}

/** The session of a land by an agent that has none. */
export function sessionFor(caller: Caller, draft: Draft, cause: Cause): Session {
  const { agent } = caller
  // The agent's own calls on that connection do not mean a replay's session.
  const connection = caller.replay ? undefined : caller.connection
  const projects = draft.parts.map((part) => part.project)
  const start = { agent, connection, call: cause.call, task: draft.message, projects, bases: basesOf(draft) }
  return newSession({ origin: 'commit', ...start })
}

/** The order of files is no part of what a call asks for. */
export function askedHashOf({ changes, paths, base, targetRef }: LandRequest): string {
  const canonical = changes
    ?.toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .map((one) => [one.path, one.content, one.content_base64, one.replace, one.delete, one.executable])
  return hashOf([canonical, paths?.toSorted(), base, targetRef])
}
