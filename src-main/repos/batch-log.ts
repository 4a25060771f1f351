import { z } from 'zod'
import type { Cause } from '@shared/events'
import type { Store } from '../store/database'
import type { EventLog } from '../store/event-log'
import { dataRow } from '../store/json-column'

const recordSchema = z.object({
  call: z.string(),
  agent: z.string(),
  command: z.array(z.string()),
  started_at: z.number(),
  reached: z.array(
    z.object({ project: z.string(), dir: z.string(), branch: z.string().nullable(), commit: z.string().nullable() }),
  ),
})
export type BatchRecord = z.infer<typeof recordSchema>
const recordRow = dataRow(recordSchema)

/** What it takes to roll back an atomic batch, on disk before its command runs. */
export class BatchLog {
  readonly #store: Store
  readonly #events: EventLog

  constructor(store: Store, events: EventLog) {
    this.#store = store
    this.#events = events
  }

  all(): BatchRecord[] {
    return this.#store.all(recordRow, 'SELECT data FROM batches ORDER BY rowid')
  }

  save(record: BatchRecord, cause: Cause): void {
    this.#store.durably(() => {
      const sql = 'INSERT INTO batches (call, data) VALUES (?, ?) ON CONFLICT (call) DO UPDATE SET data = excluded.data'
      this.#store.run(sql, record.call, JSON.stringify(record))
      this.#events.append(cause, 'batch.reached', { batch: record.call, project: record.reached.at(-1)?.project })
    })
  }

  end(call: string, how: 'finished' | 'rolled_back' | 'kept', cause: Cause): void {
    this.#store.durably(() => {
      this.#store.run('DELETE FROM batches WHERE call = ?', call)
      this.#events.append(cause, `batch.${how}`, { batch: call })
    })
  }
}
