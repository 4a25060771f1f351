import { type Cause, HOST } from '@shared/events'
import { codeOf, Failure } from '@shared/failure'
import type { Coordination } from '../../coordination/coordination'
import type { Session } from '../../coordination/sessions/session'
import type { TaskRequest } from '../../coordination/sessions/tasks'
import { NOTHING_SAVED, type Restoration } from './restoration'
import type { Retirement } from './retirement'
import { requireOnDisk, type Worktree } from './worktree'
import type { Worktrees } from './worktrees'

// A client that only restarts its relay goes on working in its folder, and can take it up again for this long.
const LINGER_MS = 10 * 60_000

/** A session with a worktree, which stays for as long as a program works in it. */
export interface Workplace {
  session: string
  dir: string
  /** The projects' own checkouts, of which `dir` holds copies. */
  repositories: string[]
  /** The first of its ten ports. */
  port?: number
  /** Resolves when the set-up command is done. Rejects with `setup_failed` if no program is to start there. */
  ready: Promise<void>
  isLive(): boolean
  /** Call when the program has ended. */
  leave(): Promise<void>
}

/** Keeps a worktree on disk while a program may be working in it, whatever becomes of its session. */
export class Workplaces {
  readonly #coordination: Coordination
  readonly #worktrees: Worktrees
  readonly #retirement: Retirement
  readonly #restoration: Restoration
  readonly #lingering = new Set<NodeJS.Timeout>()

  constructor(coordination: Coordination, worktrees: Worktrees, retirement: Retirement, restoration: Restoration) {
    this.#restoration = restoration
    this.#coordination = coordination
    this.#worktrees = worktrees
    this.#retirement = retirement
  }

  /** The worktree holds whatever the `earlier` session has left, and is where an `earlier` worktree was. */
  async open(request: TaskRequest, cause: Cause, earlier: { session?: string; dir?: string }): Promise<Workplace> {
    const { sessions, tasks } = this.#coordination
    const heir = { agent: request.agent, isInPlace: earlier.dir !== undefined }
    const folder = earlier.dir === undefined ? undefined : this.#worktrees.folders.around(earlier.dir)
    const restored =
      earlier.session === undefined
        ? undefined
        : await this.#restoration.restore(earlier.session, cause, heir).catch((error: unknown) => {
            if (codeOf(error) !== NOTHING_SAVED) throw error
          })
    const session = restored ?? (await tasks.start(request, cause)).session
    const worktree =
      this.#worktrees.of(session) ??
      (await this.#worktrees
        .make(session, cause, folder === undefined ? undefined : { folder })
        .catch((error: unknown) => {
          sessions.end(session, cause)
          throw error
        }))
    return this.#occupy(worktree, session)
  }

  /** Whether `dir` is still the worktree of a live session of this agent. */
  isKept(dir: string | undefined, agent: string): boolean {
    return this.#sessionAt(dir, agent) !== undefined
  }

  /**
   * Keeps a session whose program has ended, so that it can go on. Meanwhile its paths and claims hold nobody up.
   * Any other session of its agent ends.
   */
  setAside(dir: string | undefined, agent: string): boolean {
    const session = this.#sessionAt(dir, agent)
    if (!session || dir === undefined) return false
    const { sessions } = this.#coordination
    for (const other of sessions.liveOf(agent)) if (other.id !== session.id) sessions.end(other, { actor: HOST })
    sessions.update(session, { unattended: true }, { actor: HOST })
    this.#worktrees.occupied.delete(dir)
    return true
  }

  /** Takes up a session that was set aside. */
  reopen(dir: string | undefined, agent: string): Workplace {
    const session = this.#sessionAt(dir, agent)
    const worktree = this.#worktrees.of(session)
    if (!session || !worktree) throw new Failure('session_ended', 'Its session has ended, and its edits were saved.')
    worktree.trees.forEach(requireOnDisk)
    this.#coordination.sessions.touch(session)
    return this.#occupy(worktree, session)
  }

  /** Ends a session that was set aside. */
  async giveUp(dir: string | undefined, agent: string): Promise<void> {
    const session = this.#sessionAt(dir, agent)
    if (session && dir !== undefined) await this.#vacate(dir, [session.id])
  }

  #occupy(worktree: Worktree, session: Session): Workplace {
    const { sessions } = this.#coordination
    const dir = worktree.path
    this.#worktrees.occupied.add(dir)
    const ready = this.#requireSetUp(worktree)
    // A launch that is stopped early never waits for this.
    ready.catch(() => {})
    return {
      session: session.id,
      dir,
      repositories: worktree.trees.map(({ project }) => this.#coordination.targets.project(project).dir),
      port: worktree.port,
      ready,
      isLive: () => sessions.findLive(this.#at(dir)?.session ?? '') !== undefined,
      leave: () => this.#vacate(dir, [session.id, this.#at(dir)?.session]),
    }
  }

  /** Work that was taken up may itself have broken the set-up, and then only an agent can mend it. */
  async #requireSetUp(worktree: Worktree): Promise<void> {
    await this.#worktrees.setUps.ready(worktree)
    const { setup, setupProblem, inherits } = this.#worktrees.records.current(worktree)
    if (setup === 'failed' && inherits === undefined)
      throw new Failure('setup_failed', `Its worktree could not be set up. ${setupProblem ?? ''}`.trim())
  }

  /** Keeps a session's worktree on disk for a while after the session has ended. */
  linger(session: Session): void {
    const dir = this.#worktrees.of(session)?.path
    if (dir === undefined || this.#worktrees.occupied.has(dir)) return
    this.#worktrees.occupied.add(dir)
    const wait = setTimeout(() => {
      this.#lingering.delete(wait)
      void this.#vacate(dir)
    }, LINGER_MS).unref()
    this.#lingering.add(wait)
  }

  close(): void {
    for (const wait of this.#lingering) clearTimeout(wait)
  }

  /** A program may have ended its first session and begun another in the same folder. */
  #at(dir: string): Worktree | undefined {
    return this.#worktrees.records.at(dir)
  }

  #sessionAt(dir: string | undefined, agent: string): Session | undefined {
    const session = dir === undefined ? undefined : this.#coordination.sessions.findLive(this.#at(dir)?.session ?? '')
    return session?.agent === agent ? session : undefined
  }

  async #vacate(dir: string, sessionsToEnd: (string | undefined)[] = []): Promise<void> {
    const { sessions } = this.#coordination
    this.#worktrees.occupied.delete(dir)
    const last = this.#at(dir)
    for (const id of sessionsToEnd) {
      const live = sessions.findLive(id ?? '')
      if (live) sessions.end(live, { actor: HOST })
    }
    if (last) await this.#retirement.retire(last)
  }
}
