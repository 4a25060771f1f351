import type { VerbOf } from '@shared/event-kinds'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import type { Agents } from '../../base/agents/agents'
import type { Caller } from '../../base/calls/call'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import { SetMap } from '../overlaps/set-map'
import { WorkIndex } from '../overlaps/work-index'
import { basesLeftBehind, type Session, sessionSchema, titleOf } from './session'

// Clients that share one token each have a session, and an agent may forget to end its old ones.
const MAX_LIVE_PER_AGENT = 1000
const MAX_LISTED_IN_ERROR = 20
const MAX_PATHS_IN_EVENT = 100
const sessionRow = dataRow(sessionSchema)

export type SessionChange = Partial<Omit<Session, 'id' | 'agent' | 'origin' | 'taskKey' | 'pending' | 'ended'>>

function sessionEnded({ id, ended }: Session): Failure {
  return new Failure('session_ended', `The session ${id} has ${ended?.state}.`, {
    hint: 'Begin a new one with "task_start".',
  })
}

/** The live sessions: an index in memory, written through to the store. */
export class Sessions {
  readonly index = new WorkIndex()
  /** Fires when a live session begins, changes or ends, inside the transaction. */
  readonly changed = new Signal<Session>()
  readonly #store: Store
  readonly #events: EventLog
  readonly #agents: Agents
  readonly #live = new Map<string, Session>()
  readonly #byAgent = new SetMap<string, Session>()
  readonly #touched = new Set<Session>()

  constructor(store: Store, events: EventLog, agents: Agents) {
    this.#agents = agents
    this.#store = store
    this.#events = events
    const stored = store.all(sessionRow, 'SELECT data FROM sessions WHERE ended_at IS NULL')
    for (const session of stored.toSorted((a, b) => a.changedAt - b.changedAt)) this.#admit(session)
  }

  /** Guests are among them. */
  live(): Iterable<Session> {
    return this.#live.values()
  }

  liveOf(agent: string): ReadonlySet<Session> {
    return this.#byAgent.get(agent)
  }

  findLive(id: string): Session | undefined {
    return this.#live.get(id)
  }

  /** Live or ended. Only a live one is the same object each time. */
  find(id: string): Session | undefined {
    return this.#live.get(id) ?? this.#store.get(sessionRow, 'SELECT data FROM sessions WHERE id = ?', id)
  }

  get(id: string): Session {
    const session = this.find(id)
    if (session) return session
    throw new Failure('unknown_session', `There is no session ${JSON.stringify(id)}.`)
  }

  /** Newest first. */
  ended(agent: string | undefined, limit: number): Session[] {
    const sql = `SELECT data FROM sessions WHERE ended_at IS NOT NULL AND (?1 IS NULL OR agent = ?1)
      ORDER BY ended_at DESC LIMIT ?2`
    return this.#store.all(sessionRow, sql, agent ?? null, limit)
  }

  /** The session that a call means, for a tool that can do without one. */
  optional(caller: Caller, id?: string): Session | undefined {
    const candidates = this.#candidates(caller, id)
    return candidates.length === 1 && !candidates[0]?.ended ? candidates[0] : undefined
  }

  /** The same, but several are an error. */
  unambiguous(caller: Caller, id?: string): Session | undefined {
    const candidates = this.#candidates(caller, id)
    const [only] = candidates
    // Without its worktree, a replay would act on the project's own checkout.
    if (candidates.length === 1 && only?.ended && only.worktree !== undefined) throw sessionEnded(only)
    if (candidates.length <= 1) return only?.ended ? undefined : only
    const ids = candidates.slice(-MAX_LISTED_IN_ERROR).map((session) => session.id)
    throw new Failure('session_required', `You have ${candidates.length} live sessions: ${ids.join(', ')}.`, {
      hint: 'Name one with "session". "who" shows their titles, and "task_end" ends those that are done.',
    })
  }

  required(caller: Caller, id?: string): Session {
    const session = this.unambiguous(caller, id)
    if (session) return session
    throw new Failure('no_session', 'You have no live session.', { hint: 'Begin one with "task_start".' })
  }

  begin(session: Session, cause: Cause): void {
    if (this.liveOf(session.agent).size >= MAX_LIVE_PER_AGENT && session.origin !== 'guest') {
      throw new Failure('too_many_sessions', `An agent has at most ${MAX_LIVE_PER_AGENT} live sessions.`, {
        hint: 'End those that are done with "task_end".',
      })
    }
    if (session.origin === 'task' && this.#agents.isGone(session.agent)) session.unattended = true
    this.#record(session, 'started', cause)
    this.#admit(session)
    this.#store.onRollback(() => this.#dismiss(session))
    this.changed.emit(session)
  }

  update(session: Session, change: SessionChange, cause: Cause): void {
    if (!this.#live.has(session.id)) return
    const changedAt = Date.now()
    const moved = change.bases && { earlierBases: basesLeftBehind(session, change.bases), basedAt: changedAt }
    this.#record({ ...session, ...change, ...moved, changedAt }, change.bases ? 'synced' : 'updated', cause)
    this.#store.onRollback(() => this.#readmit(session))
    this.#store.assign(session, { ...change, ...moved, changedAt })
    this.#place(
      session,
      changedAt,
      ['task', 'paths', 'claims', 'unattended'].some((field) => field in change),
    )
    this.changed.emit(session)
  }

  /** The files of an open changeset count among its session's paths. Without `files`, they no longer do. */
  setPending(session: Session, changeset: string, files?: readonly string[]): void {
    if (!this.#live.has(session.id)) return
    const before = session.pending?.get(changeset)
    this.#store.onRollback(() => this.setPending(session, changeset, before))
    if (files) (session.pending ??= new Map()).set(changeset, files)
    else if (!session.pending?.delete(changeset)) return
    this.#place(session, Date.now(), false)
    this.changed.emit(session)
  }

  end(session: Session, cause: Cause, state: 'ended' | 'expired' = 'ended'): void {
    if (!this.#live.has(session.id)) return
    const ended = { at: Date.now(), state }
    this.#record({ ...session, ended }, state, cause)
    this.#store.onRollback(() => this.#readmit(session))
    this.#dismiss(this.#store.assign(session, { ended }))
  }

  /** Its agent has called. The time is stored with the next `saveActivity`. */
  touch(session: Session, connection?: string): void {
    session.activeAt = Date.now()
    if (session.unattended && !this.#agents.isGone(session.agent))
      this.update(session, { unattended: undefined, connection }, { actor: session.agent })
    if (this.#live.has(session.id)) this.#touched.add(session)
  }

  saveActivity(): void {
    this.#store.transaction(() => this.#touched.forEach((session) => this.#save(session)))
    this.#touched.clear()
  }

  /** Only a replay's candidates may have ended. */
  #candidates({ agent, connection, asOf }: Caller, id: string | undefined): Session[] {
    if (id === undefined) {
      const live = asOf === undefined ? [...this.liveOf(agent)] : this.#liveAt(agent, asOf)
      const all = live.filter((session) => session.origin !== 'guest')
      const here = all.length > 1 && connection ? all.filter((session) => session.connection === connection) : []
      return here.length > 0 ? here : all
    }
    const session = this.get(id)
    if (session.agent !== agent || session.origin === 'guest')
      throw new Failure('not_yours', `The session ${id} belongs to ${session.agent}.`)
    if (!session.ended) return [session]
    throw sessionEnded(session)
  }

  #liveAt(agent: string, time: number): Session[] {
    const sql = "SELECT data FROM sessions WHERE ended_at >= ?1 AND agent = ?2 AND data ->> 'startedAt' < ?1"
    const since = [...this.liveOf(agent)].filter(({ startedAt }) => startedAt < time)
    return [...this.#store.all(sessionRow, sql, time, agent), ...since]
  }

  #admit(session: Session): void {
    this.#live.set(session.id, session)
    this.#byAgent.add(session.agent, session)
    this.#place(session, session.changedAt, true)
  }

  #place(session: Session, at: number, withIntent: boolean): void {
    if (session.unattended) return
    this.index.placeMarks(session, at)
    if (withIntent) this.index.placeIntent(session)
  }

  #readmit(session: Session): void {
    this.#admit(session)
    this.changed.emit(session)
  }

  #dismiss(session: Session): void {
    this.#live.delete(session.id)
    this.#byAgent.delete(session.agent, session)
    this.#touched.delete(session)
    this.index.remove(session)
    this.changed.emit(session)
  }

  #record(session: Session, verb: VerbOf<'session'>, cause: Cause): void {
    this.#store.transaction(() => {
      this.#save(session)
      this.#events.append(cause, `session.${verb}`, {
        session: session.id,
        agent: session.agent,
        title: titleOf(session.task),
        task_key: session.taskKey,
        paths: session.paths.slice(0, MAX_PATHS_IN_EVENT),
        claims: session.claims.slice(0, MAX_PATHS_IN_EVENT),
        worktree: session.worktree,
        changed: session.edited.slice(0, MAX_PATHS_IN_EVENT),
      })
    })
  }

  #save(session: Session): void {
    if (session.origin === 'guest') return
    const data = JSON.stringify({ ...session, pending: undefined })
    const sql = `INSERT INTO sessions (id, agent, ended_at, data) VALUES (?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET ended_at = excluded.ended_at, data = excluded.data`
    this.#store.run(sql, session.id, session.agent, session.ended?.at ?? null, data)
  }
}
