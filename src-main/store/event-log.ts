import { z } from 'zod'
import { type Cause, eventSchema, type LoggedEvent } from '@shared/events'
import { Signal } from '@shared/signal'
import type { Store } from './database'
import { jsonColumn, nullColumn } from './json-column'

const eventRow = eventSchema.extend({ call: nullColumn(z.string()), data: jsonColumn(eventSchema.shape.data) })

/** Every change of state, in order. Append in the transaction that makes the change. */
export class EventLog {
  /** Fires inside the appending transaction, so a listener only schedules its reading. */
  readonly appended = new Signal()
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
  }

  append(cause: Cause, kind: string, data: Record<string, unknown>): void {
    const sql = 'INSERT INTO events (at, actor, call, kind, data) VALUES (?, ?, ?, ?, ?)'
    this.#store.run(sql, Date.now(), cause.actor, cause.call ?? null, kind, JSON.stringify(data))
    this.appended.emit()
  }

  after(seq: number, limit: number): LoggedEvent[] {
    return this.#store.all(eventRow, 'SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?', seq, limit)
  }

  latestSeq(): number {
    return this.#store.get(z.object({ seq: z.number() }), 'SELECT COALESCE(MAX(seq), 0) AS seq FROM events')?.seq ?? 0
  }
}
