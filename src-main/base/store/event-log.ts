import type { EventData } from '@shared/event-kinds'
import { type Cause, eventSchema, type LoggedEvent } from '@shared/events'
import { Signal } from '@shared/signal'
import { z } from 'zod'
import type { Store } from './database'
import { jsonColumn, nullColumn } from './json-column'
import { type Retention, trim, seqRangeOf } from './trim'

// A changeset leaves a handful of events, so this is a timeline of some 100,000 lands.
const RETENTION: Retention = { maxAgeMs: 90 * 86_400_000, maxRows: 500_000, minRows: 1000 }

const eventRow = eventSchema.extend({ call: nullColumn(z.string()), data: jsonColumn(eventSchema.shape.data) })

export type Appended = Pick<LoggedEvent, 'kind' | 'data'>

/** Every change of state, in order. Append in the transaction that makes the change. */
export class EventLog {
  /** Fires inside the appending transaction, so a listener only schedules its reading. */
  readonly appended = new Signal<Appended>()

  constructor(private readonly store: Store) {}

  append<Kind extends keyof EventData>(cause: Cause, kind: Kind, data: EventData[Kind]): void {
    const sql = 'INSERT INTO events (at, actor, call, kind, data) VALUES (?, ?, ?, ?, ?)'
    this.store.run(sql, Date.now(), cause.actor, cause.call ?? null, kind, JSON.stringify(data))
    this.appended.emit({ kind, data })
  }

  after(seq: number, limit: number): LoggedEvent[] {
    return this.store.all(eventRow, 'SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?', seq, limit)
  }

  latestSeq(): number {
    return seqRangeOf(this.store, 'events').last
  }

  trim(signal: AbortSignal, retention = RETENTION): Promise<void> {
    const remove = (seq: number): void => void this.store.run('DELETE FROM events WHERE seq <= ?', seq)
    return trim(this.store, { ...retention, table: 'events', timeColumn: 'at', remove }, signal)
  }
}
