import type { VerbOf } from '@shared/event-kinds'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import type { Agents } from '../../base/agents/agents'
import type { Caller } from '../../base/calls/call'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'
import { WorkIndex } from '../overlaps/work-index'
import { basesLeftBehind, type Session, sessionSchema, titleOf } from './session'

// Clients that share one token each have a session, and an agent may forget to end its old ones.
const MAX_LIVE_PER_AGENT = 1000
const MAX_LISTED_IN_ERROR = 20
const MAX_PATHS_IN_EVENT = 100
const sessionRow = dataRow(sessionSchema)

export type SessionChange = Partial<
  Omit<Session, 'id' | 'agent' | 'origin' | 'taskKey' | 'taskId' | 'pending' | 'ended'>
>

/** A change goes by id, so a session that was read long ago cannot undo a later change. */
type Named = Pick<Session, 'id'>

/** On Node 20, `{ ...session, newField }` is several times slower, and so is each read of it. */
function changed(session: Session, change: Partial<Session>): Session {
  return Object.assign({}, session, change)
}

function sessionEnded({ id, ended }: Session): Failure {
  return new Failure('session_ended', `The session ${id} has ${ended?.state}.`, {
    hint: 'Begin a new one with "task_start".',
  })
}

/** Answers with the id of the task that a new session belongs to. It runs in the transaction that begins the session. */
export type Enlist = (session: Session) => string | undefined

/** The live sessions: an index in memory, written through to the store. */
export class Sessions {
  readonly index = new WorkIndex()
  /** Fires when a live session begins, changes or ends, after the commit. */
  readonly changed = new Signal<Session>()
  readonly #store: Store
  readonly #events: EventLog
  readonly #agents: Agents
  readonly #enlist: Enlist
  readonly #live: Mirror<Session>
  readonly #touched = new Set<string>()

  constructor(store: Store, events: EventLog, agents: Agents, enlist: Enlist) {
    this.#enlist = enlist
    this.#agents = agents
    this.#store = store
    this.#events = events
    this.#live = new Mirror<Session>(store, {
      groupOf: (session) => session.agent,
      onApplied: (after, before) => (after ? this.index.place(after) : before && this.index.remove(before)),
    })
    const stored = store.all(sessionRow, 'SELECT data FROM sessions WHERE ended_at IS NULL')
    for (const session of stored.toSorted((a, b) => a.changedAt - b.changedAt)) this.#live.set(session.id, session)
  }

  /** Guests are among them. */
  live(): Session[] {
    return this.#live.values()
  }

  liveOf(agent: string): Session[] {
    return this.#live.inGroup(agent)
  }

  findLive(id: string): Session | undefined {
    return this.#live.get(id)
  }

  /** The same session as it is now. A guest that has ended is not stored, so it stays as it was. */
  current(session: Session): Session {
    return this.#live.get(session.id) ?? (session.ended ? session : (this.find(session.id) ?? session))
  }

  /** Live or ended. */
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

  /** The session that a call means, if any. It is an error if the call could mean several. */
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
    if (this.liveOf(session.agent).length >= MAX_LIVE_PER_AGENT && session.origin !== 'guest') {
      throw new Failure('too_many_sessions', `An agent has at most ${MAX_LIVE_PER_AGENT} live sessions.`, {
        hint: 'End those that are done with "task_end".',
      })
    }
    const isUnattended = session.origin === 'task' && this.#agents.isGone(session.agent)
    this.#store.transaction(() => {
      const taskId = session.origin === 'guest' ? undefined : this.#enlist(session)
      this.#record(changed(session, { taskId, ...(isUnattended && { unattended: true }) }), 'started', cause)
    })
  }

  /** A change that builds on the session's fields is a function of the session as it is now. */
  update({ id }: Named, wanted: SessionChange | ((current: Session) => SessionChange), cause: Cause): void {
    const session = this.#live.get(id)
    if (!session) return
    const change = typeof wanted === 'function' ? wanted(session) : wanted
    const changedAt = Date.now()
    const moved = change.bases && { earlierBases: basesLeftBehind(session, change.bases), basedAt: changedAt }
    this.#record(changed(session, { changedAt, ...change, ...moved }), change.bases ? 'synced' : 'updated', cause)
  }

  /** The files of an open changeset count among its session's paths. Without `files`, they no longer do. */
  setPending({ id }: Named, changeset: string, files?: readonly string[]): void {
    const session = this.#live.get(id)
    if (!session || session.pending?.get(changeset) === files) return
    const pending = new Map(session.pending)
    if (files) pending.set(changeset, files)
    else pending.delete(changeset)
    this.#publish(changed(session, { pending }))
  }

  end({ id }: Named, cause: Cause, state: 'ended' | 'expired' = 'ended'): void {
    const session = this.#live.get(id)
    if (session) this.#record(changed(session, { ended: { at: Date.now(), state } }), state, cause)
  }

  /** Notes a call by the session's agent. */
  touch(session: Session, connection?: string): void {
    this.noteActivity(session, Date.now())
    if (session.unattended && !this.#agents.isGone(session.agent))
      this.update(
        session,
        { unattended: undefined, connection: session.connection ?? connection },
        { actor: session.agent },
      )
  }

  /** The time is stored with the next `saveActivity`. */
  noteActivity({ id }: Named, activeAt: number): void {
    const session = this.#live.get(id)
    if (!session) return
    this.#live.set(id, { ...session, activeAt })
    this.#touched.add(id)
  }

  saveActivity(): void {
    const touched = [...this.#touched].flatMap((id) => this.#live.get(id) ?? [])
    this.#store.transaction(() => touched.forEach((session) => this.#save(session)))
    this.#touched.clear()
  }

  /** Only a replay's candidates may have ended. */
  #candidates({ agent, connection, asOf }: Caller, id: string | undefined): Session[] {
    if (id === undefined) {
      const live = asOf === undefined ? this.liveOf(agent) : this.#liveAt(agent, asOf)
      const all = live.filter((session) => session.origin !== 'guest')
      const here = all.length > 1 && connection ? all.filter((session) => session.connection === connection) : []
      return here.length > 0 ? here : all
    }
    const session = this.get(id)
    if (session.agent !== agent || session.origin === 'guest')
      throw new Failure('not_yours', `The session ${id} belongs to ${session.agent}.`, {
        hint: 'Leave out "session", which names only your own. "who" lists the files that other sessions have in hand.',
      })
    if (!session.ended) return [session]
    throw sessionEnded(session)
  }

  #liveAt(agent: string, time: number): Session[] {
    const sql = "SELECT data FROM sessions WHERE ended_at >= ?1 AND agent = ?2 AND data ->> 'startedAt' < ?1"
    const since = this.liveOf(agent).filter(({ startedAt }) => startedAt < time)
    return [...this.#store.all(sessionRow, sql, time, agent), ...since]
  }

  #publish(session: Session): void {
    this.#live.set(session.id, session.ended ? undefined : session)
    this.#store.afterCommit(() => {
      const latest = this.#live.get(session.id) ?? (session.ended && session)
      if (latest) this.changed.emit(latest)
    })
  }

  #record(session: Session, verb: VerbOf<'session'>, cause: Cause): void {
    this.#store.transaction(() => {
      this.#save(session)
      this.#publish(session)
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
    const data = JSON.stringify(changed(session, { pending: undefined }))
    const sql = `INSERT INTO sessions (id, agent, ended_at, data) VALUES (?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET ended_at = excluded.ended_at, data = excluded.data`
    this.#store.run(sql, session.id, session.agent, session.ended?.at ?? null, data)
  }
}
