import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import type { NoticeLevel } from '@shared/notices'
import { entryIn } from '../../base/git/entry-in'
import { MODE } from '../../base/git/entries'
import type { Store } from '../../base/store/database'
import { cleanPath } from '../../base/workspace/clean-path'
import { fullRef, type OpenProject, type Targets } from '../targets'
import { type Base, baseIn, type Session } from './session'
import type { SessionChange, Sessions } from './sessions'

export interface Scope {
  paths?: readonly string[]
  claims?: readonly string[]
}

export interface TaskRequest extends Scope {
  agent: string
  task: string
  taskKey?: string
  taskId?: string
  targetRef?: string
  projects?: readonly string[]
  model?: string
  noticeLevel?: NoticeLevel
  connection?: string
}

/** Where new work begins, given the heads of its targets. A task may have a branch of its own already. */
export type StartsFrom = (request: TaskRequest, heads: Session['bases']) => Promise<Session['bases']>

type Places = Pick<Session, 'paths' | 'claims' | 'folders'>
type CheckedScope = Partial<Omit<Places, 'folders'>> & { isFolder: ReadonlyMap<string, boolean> }

/** A list that is given replaces the old list. */
function scopeAfter(old: Places, { paths = old.paths, claims = old.claims, isFolder }: CheckedScope): Places {
  const oldFolders = new Set(old.folders)
  const folders = [...new Set([...paths, ...claims])].filter((path) => isFolder.get(path) ?? oldFolders.has(path))
  return { paths, claims, folders }
}

/** A session with nothing in hand yet. */
export function newSession(start: Pick<Session, 'agent' | 'task' | 'origin'> & Partial<Session>): Session {
  const now = Date.now()
  const lists = { paths: [], claims: [], folders: [], edited: [], projects: [] }
  return { id: newId('ses'), ...lists, bases: {}, startedAt: now, activeAt: now, changedAt: now, ...start }
}

/** Turns what an agent says about its work into a session: checked paths, and a base in every project. */
export class Tasks {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly targets: Targets,
    private readonly onStart: (agent: string) => void,
    private readonly startsFrom: StartsFrom,
  ) {}

  /** Begins a session, or resumes the agent's live one with this task key or this very task. */
  async start(request: TaskRequest, cause: Cause): Promise<{ session: Session; resumed: boolean }> {
    const { agent, task, taskKey, taskId, model, noticeLevel, connection } = request
    if (task.trim() === '') throw new Failure('invalid_arguments', 'The task is blank: say what you are about to do.')
    const targetRef = request.targetRef === undefined ? undefined : fullRef(request.targetRef)
    const bases = await this.startsFrom(request, await this.heads(targetRef))
    const scope = scopeAfter({ paths: [], claims: [], folders: [] }, await this.#checked(request, { bases }))
    const named = request.projects?.map((name) => this.targets.project(name).name)
    const ofPaths = [...scope.paths, ...scope.claims].flatMap((path) => this.#projectsAt(path))
    const projects = [...new Set(named?.length ? named : ofPaths.length > 0 ? ofPaths : Object.keys(bases))]

    const known = this.#resumable(request)
    if (!known) {
      const about = { agent, task, taskKey, taskId, model, noticeLevel, connection, targetRef, call: cause.call }
      const session = newSession({ origin: 'task', ...about, ...scope, projects, bases })
      const hasBegun = await this.store.transactionSoon(() => {
        // A repeat of this call may have come first.
        if (this.#resumable(request)) return false
        this.onStart(agent)
        this.sessions.begin(session, cause)
        return true
      })
      return hasBegun ? { session: this.sessions.current(session), resumed: false } : this.start(request, cause)
    }
    const checked = await this.#checked(request, known)
    const change = (now: Session): SessionChange => {
      const settings = { connection, model: model ?? now.model, noticeLevel: noticeLevel ?? now.noticeLevel }
      const retargeted = targetRef !== undefined && targetRef !== now.targetRef && now.worktree === undefined
      return { task, ...scopeAfter(now, checked), ...settings, ...(retargeted && { targetRef, bases }) }
    }
    this.store.transaction(() => {
      this.onStart(agent)
      this.sessions.update(known, change, cause)
    })
    return { session: this.sessions.current(known), resumed: true }
  }

  async update(session: Session, change: Scope & { task?: string }, cause: Cause): Promise<void> {
    if (change.task?.trim() === '') throw new Failure('invalid_arguments', 'The task is blank.')
    const checked = await this.#checked(change, session)
    this.sessions.update(session, (now) => ({ task: change.task ?? now.task, ...scopeAfter(now, checked) }), cause)
  }

  /** Where a session on `targetRef`, or on the default targets, would start now. */
  async heads(targetRef: string | undefined): Promise<Record<string, Base>> {
    const entries = this.targets.projects().map(async (project): Promise<[string, Base]> => {
      const ref = await this.targets.refOf(project, targetRef)
      return [project.name, { ref, commit: await this.targets.startOf(project, ref) }]
    })
    return Object.fromEntries(await Promise.all(entries))
  }

  #resumable({ agent, task, taskKey }: TaskRequest): Session | undefined {
    const own = this.sessions.liveOf(agent).filter((session) => session.origin === 'task')
    const keyed = taskKey === undefined ? undefined : own.find((session) => session.taskKey === taskKey)
    return keyed ?? own.find((session) => session.task === task && (!taskKey || session.taskKey === taskKey))
  }

  async #checked(scope: Scope, session: Pick<Session, 'bases'>): Promise<CheckedScope> {
    const isFolder = new Map<string, boolean>()
    const check = async (written: readonly string[]): Promise<string[]> => {
      const paths = new Set<string>()
      for (const text of written) {
        const path = cleanPath(text)
        isFolder.set(path, (await this.#isFolder(path, session)) ?? text.endsWith('/'))
        paths.add(path)
      }
      return [...paths]
    }
    return {
      paths: scope.paths && (await check(scope.paths)),
      claims: scope.claims && (await check(scope.claims)),
      isFolder,
    }
  }

  /** Unknown for a path that does not exist yet. */
  async #isFolder(path: string, session: Pick<Session, 'bases'>): Promise<boolean | undefined> {
    if (this.targets.projectsBelow(path).length > 0) return true
    const { project, path: inner } = this.targets.locate(path)
    const entry = await entryIn(project.repository, await this.#baseOf(session, project), inner, path)
    return entry && entry.mode === MODE.folder
  }

  async #baseOf(session: Pick<Session, 'bases'>, project: OpenProject): Promise<string | null> {
    return baseIn(session, project.name)?.commit ?? this.targets.startOf(project)
  }

  #projectsAt(path: string): string[] {
    const below = this.targets.projectsBelow(path)
    return (below.length > 0 ? below : [this.targets.locate(path).project]).map((project) => project.name)
  }
}
