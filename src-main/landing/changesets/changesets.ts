import { z } from 'zod'
import type { ChangesetStatus } from '@shared/changesets'
import type { VerbOf } from '@shared/event-kinds'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { titleOf } from '../../coordination/sessions/session'
import type { Blobs } from '../../base/git/fast-import'
import type { SqlValue, Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'
import { RowCache } from '../../base/store/row-cache'
import { type Changeset, changesetSchema, isHalfLanded, isOpen, CAN_STILL_LAND, type Predecessor } from './changeset'
import { aheadOf, asEdited, editedFrom } from './succession'

const MAX_ITEMS_IN_EVENT = 100
// The callers of a whole batch read their changesets right after it.
const CACHED_ROWS = 1024
const CACHED_AGENTS = 20_000
const MAX_OF_SESSION = 200
const idRow = z.object({ id: z.string() })
const changesetRow = dataRow(changesetSchema)
const latestRow = z.object({ changeset: z.string(), asked_hash: z.string() }).partial()
const blobsRow = dataRow(z.array(z.tuple([z.string(), z.string()])))

export interface ChangesetFilter {
  statuses?: readonly ChangesetStatus[]
  agent?: string
  limit: number
}

function unknown(id: string): never {
  throw new Failure('unknown_changeset', `There is no changeset ${JSON.stringify(id)}.`)
}

/** Every changeset. The open ones are in memory too. */
export class Changesets {
  readonly #open: Mirror<Changeset>
  readonly #closed: RowCache<Changeset>
  readonly #latest: RowCache<z.infer<typeof latestRow>>
  readonly #blobs: Mirror<Blobs>

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {
    this.#open = new Mirror(store, { groupOf: ({ agent }) => agent })
    this.#closed = new RowCache(store, CACHED_ROWS)
    this.#latest = new RowCache(store, CACHED_AGENTS)
    this.#blobs = new Mirror(store)
    for (const one of this.list({ statuses: CAN_STILL_LAND, limit: -1 }).toReversed()) this.#open.set(one.id, one)
  }

  /** Oldest first. */
  open(): Changeset[] {
    return this.#open.values()
  }

  openOf(agent: string): Changeset[] {
    return this.#open.inGroup(agent)
  }

  findOpen(id: string): Changeset | undefined {
    return this.#open.get(id)
  }

  find(id: string): Changeset | undefined {
    return this.#open.get(id) ?? this.store.get(changesetRow, 'SELECT data FROM changesets WHERE id = ?', id)
  }

  get(id: string): Changeset {
    return this.#open.get(id) ?? this.#closed.get(id, () => this.find(id) ?? unknown(id))
  }

  /** Newest first. */
  list({ statuses, agent, limit }: ChangesetFilter): Changeset[] {
    const ofStatus = statuses ? 'status IN (SELECT value FROM json_each(?1))' : '?1 IS NULL'
    const ofAgent = agent === undefined ? '?2 IS NULL' : 'agent = ?2'
    const values = [statuses ? JSON.stringify(statuses) : null, agent ?? null, limit]
    return this.where(`${ofStatus} AND ${ofAgent} ORDER BY seq DESC LIMIT ?3`, ...values)
  }

  where(condition: string, ...values: SqlValue[]): Changeset[] {
    const stored = this.store.all(changesetRow, `SELECT data FROM changesets WHERE ${condition}`, ...values)
    return stored.map((changeset) => this.#open.get(changeset.id) ?? changeset)
  }

  /** The newest that a session has sent, oldest first. */
  ofSession(session: string): Changeset[] {
    const sql = 'SELECT id FROM changesets WHERE session = ? ORDER BY seq DESC LIMIT ?'
    return this.store
      .all(idRow, sql, session, MAX_OF_SESSION)
      .map(({ id }) => this.get(id))
      .toReversed()
  }

  ofRequest(agent: string, requestId: string): Changeset | undefined {
    return this.where('agent = ? AND request_id = ? ORDER BY seq DESC LIMIT 1', agent, requestId)[0]
  }

  /** The changeset of the agent's latest call, if that call asked for the same and no task was started since. */
  latestOf(agent: string, askedHash: string): Changeset | undefined {
    const sql = 'SELECT changeset, asked_hash FROM latest_changesets WHERE agent = ?'
    const { changeset, asked_hash } = this.#latest.get(agent, () => this.store.get(latestRow, sql, agent) ?? {})
    return changeset !== undefined && asked_hash === askedHash ? this.find(changeset) : undefined
  }

  setLatest(agent: string, latest: Changeset | undefined): void {
    if (latest)
      this.store.run('INSERT OR REPLACE INTO latest_changesets VALUES (?, ?, ?)', agent, latest.id, latest.askedHash)
    else this.store.run('DELETE FROM latest_changesets WHERE agent = ?', agent)
    this.#latest.set(agent, { changeset: latest?.id, asked_hash: latest?.askedHash })
  }

  /** Changes what is no part of a changeset's state. `Life` moves the state. */
  amend(id: string, change: Partial<Omit<Changeset, 'id' | 'agent' | 'outcome' | 'revision' | 'forced'>>): void {
    this.put({ ...this.get(id), ...change })
  }

  /** Stores a new changeset, or the result of a `transition`. With a `cause`, the event of its status is appended. */
  put(record: Changeset, cause?: Cause): Changeset {
    const changeset = cause ? { ...record, updatedAt: Date.now() } : record
    const { id, agent, outcome, requestId = null, session = null, updatedAt } = changeset
    const pinned = Number(changeset.parts.some((part) => part.pin))
    const sql = `INSERT INTO changesets (id, agent, status, request_id, pinned, updated_at, data, session)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
      ON CONFLICT (id) DO UPDATE SET status = ?3, request_id = ?4, pinned = ?5, updated_at = ?6, data = ?7`
    this.store.transaction(() => {
      this.store.run(sql, id, agent, outcome.status, requestId, pinned, updatedAt, JSON.stringify(changeset), session)
      if (cause) this.announce(changeset, outcome.status, cause)
      this.remember(changeset)
    })
    return changeset
  }

  /** Changes memory alone. */
  remember(changeset: Changeset): void {
    this.#open.set(changeset.id, isOpen(changeset) ? changeset : undefined)
    if (isOpen(changeset)) return
    this.#closed.set(changeset.id, changeset)
    this.#blobs.delete(changeset.id)
  }

  forget(ids: readonly string[]): void {
    const listed = JSON.stringify(ids)
    this.store.transaction(() => {
      this.store.run('DELETE FROM changeset_blobs WHERE changeset IN (SELECT value FROM json_each(?))', listed)
      this.store.run('DELETE FROM changesets WHERE id IN (SELECT value FROM json_each(?))', listed)
    })
    if (ids.length > 0) this.#closed.clear()
  }

  /** The changesets that must land before this one, oldest first. */
  aheadOf(changeset: Changeset): Changeset[] {
    return changeset.follows && !isHalfLanded(changeset) ? aheadOf(changeset, this.openOf(changeset.agent)) : []
  }

  /** Whether the list also holds everything that must land before its members. */
  canLandTogether(changesets: readonly Changeset[]): boolean {
    const ids = new Set(changesets.map(({ id }) => id))
    return changesets.every((one) => this.aheadOf(one).every(({ id }) => ids.has(id)))
  }

  /** Makes a changeset an edit of its predecessors that have landed. */
  buildOnLanded(changeset: Changeset): void {
    const hasLanded = ({ changeset: id, versions }: Predecessor): boolean =>
      versions.length > 0 && this.where("id = ? AND status IN ('landed', 'reverted')", id).length > 0
    const landed = changeset.follows?.filter(hasLanded) ?? []
    if (landed.length === 0) return
    const versions = landed.flatMap(asEdited)
    const follows = changeset.follows?.map((one) => (landed.includes(one) ? { ...one, versions: [] } : one))
    this.amend(changeset.id, { parts: editedFrom(changeset.parts, versions), follows })
  }

  announce(changeset: Changeset, verb: VerbOf<'changeset'>, cause: Cause): void {
    const { commits, stopped_by, waiting_for, conflicts, by, reason } = changeset.outcome
    this.events.append(cause, `changeset.${verb}`, {
      changeset: changeset.id,
      agent: changeset.agent,
      session: changeset.session,
      title: titleOf(changeset.message),
      files: changeset.files.slice(0, MAX_ITEMS_IN_EVENT),
      commits: commits?.slice(-MAX_ITEMS_IN_EVENT),
      stopped_by: stopped_by?.slice(0, MAX_ITEMS_IN_EVENT),
      conflicts: conflicts?.slice(0, MAX_ITEMS_IN_EVENT).map((conflict) => conflict.path),
      waiting_for,
      by: by ?? changeset.forced?.by,
      reason: reason ?? changeset.forced?.reason,
    })
  }

  /** A changeset's file contents that git may not have yet. */
  blobsOf(changeset: Changeset): Blobs {
    const known = this.#blobs.get(changeset.id)
    if (known) return known
    const stored = this.store.get(blobsRow, 'SELECT data FROM changeset_blobs WHERE changeset = ?', changeset.id)
    return new Map(stored?.map(([oid, base64]) => [oid, Buffer.from(base64, 'base64')]))
  }

  setBlobs(id: string, blobs: Blobs): void {
    if (blobs.size === 0) this.store.run('DELETE FROM changeset_blobs WHERE changeset = ?', id)
    else {
      const data = JSON.stringify([...blobs].map(([oid, content]) => [oid, content.toString('base64')]))
      this.store.run('INSERT OR REPLACE INTO changeset_blobs VALUES (?, ?)', id, data)
    }
    if (this.findOpen(id)) this.#blobs.set(id, blobs)
  }
}
