import type { Cause } from '@shared/events'
import type { Notice, NoticeLevel } from '@shared/notices'
import { type Told, toldSchema } from '@shared/sessions'
import { z } from 'zod'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow, jsonColumn } from '../../base/store/json-column'
import { RowCache } from '../../base/store/row-cache'
import type { Overlap } from '../overlaps/overlap'
import { afterShowing, type Seen, shownSchema } from '../overlaps/stop-rule'
import type { Session } from '../sessions/session'

const MAX_TOLD_LISTED = 500
// Several times the largest swarm that has been measured.
const CACHED_SESSIONS = 20_000
const seenRow = z.object({ subject: z.string(), data: jsonColumn(shownSchema) })
const toldRow = dataRow(toldSchema)

/** A notice, with the overlaps that count as shown once it has been sent. */
export interface Telling {
  notice: Notice
  overlaps: readonly Overlap[]
}

/** What each session has been shown. */
export class SeenBook {
  readonly #cache: RowCache<Seen>

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {
    this.#cache = new RowCache(store, CACHED_SESSIONS)
  }

  of({ id }: Session): Seen {
    return this.#cache.get(id, () => {
      const rows = this.store.all(seenRow, 'SELECT subject, data FROM seen WHERE session = ?', id)
      return new Map(rows.map(({ subject, data }) => [subject, data]))
    })
  }

  /** Call only once the answer that carried these notices has been sent whole. */
  record(session: Session, tellings: readonly Telling[], cause: Cause): void {
    if (tellings.length === 0) return
    const seen = new Map(this.of(session))
    this.store.transaction(() => {
      for (const { notice, overlaps } of tellings) {
        for (const overlap of overlaps) {
          const shown = afterShowing(seen.get(overlap.subject), overlap)
          const data = JSON.stringify({ ...shown, regions: [...shown.regions] })
          const sql = 'INSERT OR REPLACE INTO seen (session, subject, data) VALUES (?, ?, ?)'
          this.store.run(sql, session.id, overlap.subject, data)
          seen.set(overlap.subject, shown)
        }
        const told: Told = { at: Date.now(), call: cause.call, notice }
        this.store.run('INSERT INTO told (session, data) VALUES (?, ?)', session.id, JSON.stringify(told))
        this.events.append(cause, 'notice.told', { session: session.id, agent: session.agent, notice })
      }
      this.#cache.set(session.id, seen)
    })
  }

  /** Newest first. */
  told(session: string): Told[] {
    const sql = 'SELECT data FROM told WHERE session = ? ORDER BY rowid DESC LIMIT ?'
    return this.store.all(toldRow, sql, session, MAX_TOLD_LISTED)
  }

  /** The last notice that `session` got about the session `other`. */
  lastTold(session: Session, other: string): { level: NoticeLevel; at: number; call?: string } | undefined {
    const sql = `SELECT data FROM told WHERE session = ? AND data ->> '$.notice.session' = ?
      AND data ->> '$.notice.commit' IS NULL ORDER BY rowid DESC LIMIT 1`
    const told = this.store.get(toldRow, sql, session.id, other)
    return told && { level: told.notice.level, at: told.at, call: told.call }
  }
}
