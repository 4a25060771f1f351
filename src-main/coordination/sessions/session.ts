import { noticeLevelSchema } from '@shared/notices'
import type { SessionState, SessionView } from '@shared/sessions'
import { z } from 'zod'

const IDLE_MS = 10 * 60_000
export const EXPIRY_MS = 24 * 3_600_000
const MAX_TITLE_LENGTH = 200
// Earlier bases in each project. The oldest always stays, because a merge from it undoes nothing.
const MAX_EARLIER_BASES = 16

/** Where a session stands in one project. `ref` is missing under a detached HEAD, and `commit` before the first one. */
const baseSchema = z.object({ ref: z.string().optional(), commit: z.string().nullable() })
export type Base = z.infer<typeof baseSchema>

export const sessionSchema = z.object({
  id: z.string(),
  agent: z.string(),
  task: z.string(),
  taskKey: z.string().optional(),
  taskId: z.string().optional(),
  model: z.string().optional(),
  /** `commit`: begun by a land. `guest`: work that is not this host's agents', kept in memory only. */
  origin: z.enum(['task', 'commit', 'guest']),
  /** For a guest from another host. Its agent is called NAME@MACHINE. */
  machine: z.string().optional(),
  /** For a guest from another host: the session was begun by a land. */
  byCommit: z.boolean().optional(),
  /** For a guest that stands for a pull request: the branch that is not merged yet. */
  branch: z.string().optional(),
  paths: z.array(z.string()),
  claims: z.array(z.string()),
  /** The paths and claims that are folders. */
  folders: z.array(z.string()),
  /** Files changed on disk and not yet landed. */
  edited: z.array(z.string()),
  /** The projects that the task is about. The session has a base in the other projects too. */
  projects: z.array(z.string()),
  bases: z.record(z.string(), baseSchema),
  /** The commits that `bases` has left behind, oldest first. The agent may still hold files from them. */
  earlierBases: z.array(z.object({ project: z.string(), commit: z.string().nullable(), since: z.number() })).optional(),
  /** When `bases` last changed. */
  basedAt: z.number().optional(),
  targetRef: z.string().optional(),
  noticeLevel: noticeLevelSchema.optional(),
  worktree: z.string().optional(),
  connection: z.string().optional(),
  /** The agent has gone. Until it calls again, the session's paths and claims count for nobody. */
  unattended: z.boolean().optional(),
  call: z.string().optional(),
  startedAt: z.number(),
  activeAt: z.number(),
  changedAt: z.number(),
  ended: z.object({ at: z.number(), state: z.enum(['ended', 'expired']) }).optional(),
})

/** A session at one moment. After an await or a change, `Sessions.current` says what has become of it. */
export interface Session extends Readonly<z.infer<typeof sessionSchema>> {
  /** The files of the session's open changesets, by changeset. Landing keeps this, and fills it again after a restart. */
  readonly pending?: ReadonlyMap<string, readonly string[]>
}

export function titleOf(text: string): string {
  const line = text.trim().split(/\r?\n/, 1)[0]?.trim() ?? ''
  return line.length > MAX_TITLE_LENGTH ? `${Array.from(line.slice(0, MAX_TITLE_LENGTH)).slice(0, -1).join('')}…` : line
}

export function changedFiles(session: Session): string[] {
  if (!session.pending?.size) return session.edited
  return [...new Set([...session.edited, ...[...session.pending.values()].flat()])]
}

export function namedPaths(session: Pick<Session, 'paths' | 'claims'>): string[] {
  return [...session.paths, ...session.claims]
}

/** All that can overlap: the paths that a session named or claimed, and the files that it has changed. */
export function pathsOf(session: Session): string[] {
  return [...new Set([...namedPaths(session), ...changedFiles(session)])]
}

export function baseIn(session: Pick<Session, 'bases'>, project: string): Base | undefined {
  return Object.hasOwn(session.bases, project) ? session.bases[project] : undefined
}

/** A session's earlier bases once it has moved to `bases`. */
export function basesLeftBehind(session: Session, bases: Session['bases']): Session['earlierBases'] {
  const earlier = [...(session.earlierBases ?? [])]
  for (const [project, { commit }] of Object.entries(session.bases)) {
    if (baseIn({ bases }, project)?.commit === commit) continue
    const here = earlier.filter((base) => base.project === project)
    const [, second] = here
    if (second && here.length >= MAX_EARLIER_BASES) earlier.splice(earlier.indexOf(second), 1)
    earlier.push({ project, commit, since: session.basedAt ?? session.startedAt })
  }
  return earlier
}

/** A commit id, or with several projects a map from project to commit id. */
export function baseAnswer(session: Session): string | null | Record<string, string | null> {
  const pairs = session.projects.map((name) => [name, baseIn(session, name)?.commit ?? null] as const)
  return pairs.length > 1 ? Object.fromEntries(pairs) : (pairs[0]?.[1] ?? null)
}

export function stateOf(session: Session): SessionState {
  const isIdle = session.unattended || session.branch !== undefined || Date.now() - session.activeAt >= IDLE_MS
  return session.ended?.state ?? (isIdle ? 'idle' : 'active')
}

export function sessionView(session: Session): SessionView {
  return {
    session: session.id,
    agent: session.agent,
    state: stateOf(session),
    title: titleOf(session.task),
    task: session.task,
    task_key: session.taskKey,
    task_id: session.taskId,
    model: session.model,
    machine: session.machine,
    branch: session.branch,
    paths: session.paths,
    claims: session.claims,
    changed: changedFiles(session),
    worktree: session.worktree,
    call: session.call,
    started_at: session.startedAt,
    active_at: session.activeAt,
    ended_at: session.ended?.at,
  }
}
