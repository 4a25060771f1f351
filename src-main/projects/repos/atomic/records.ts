import { z } from 'zod'
import type { Cause } from '@shared/events'
import type { Store } from '../../../base/store/database'
import type { EventLog } from '../../../base/store/event-log'
import { dataRow } from '../../../base/store/json-column'

const position = { branch: z.string().nullable(), commit: z.string().nullable() }

/** A project as an atomic batch left it. Whatever differs from this afterwards is someone else's work. */
const leftSchema = z.object({
  ...position,
  /** Of the branch that the project was on before the batch. */
  tip: z.string().nullable(),
  /** The files with uncommitted changes. */
  files: z.array(z.string()),
  /** When the last of those files changed, by the disk's own clock. */
  changed_at: z.number(),
})
export type Left = z.infer<typeof leftSchema>

/** A project that an atomic batch has reached, and where it stood before. */
const reachedSchema = z.object({
  project: z.string(),
  dir: z.string(),
  ...position,
  /** The files that were marked assume-unchanged or skip-worktree. */
  marked: z.array(z.string()).optional(),
  /** Missing while the batch is at work there. Null if its changes cannot be told from later ones. */
  left: leftSchema.nullish(),
  /** Why the last rollback failed there. */
  error: z.string().optional(),
})
export type Reached = z.infer<typeof reachedSchema>

const recordSchema = z.object({
  call: z.string(),
  agent: z.string(),
  command: z.array(z.string()),
  started_at: z.number(),
  /** When a host was last known to be at work on it. */
  alive_at: z.number().optional(),
  /** The projects that have not been put back. */
  reached: z.array(reachedSchema),
})
export type AtomicBatchRecord = z.infer<typeof recordSchema>
const recordRow = dataRow(recordSchema)

/** What it takes to roll back an atomic batch, on disk before its command runs. */
export class AtomicBatchRecords {
  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {}

  all(): AtomicBatchRecord[] {
    return this.store.all(recordRow, 'SELECT data FROM batches ORDER BY rowid')
  }

  save(record: AtomicBatchRecord, cause: Cause): void {
    this.store.durably(() => {
      const sql = 'INSERT INTO batches (call, data) VALUES (?, ?) ON CONFLICT (call) DO UPDATE SET data = excluded.data'
      this.store.run(sql, record.call, JSON.stringify(record))
      this.events.append(cause, 'batch.reached', { batch: record.call, project: record.reached.at(-1)?.project })
    })
  }

  /** An atomic batch that has ended stays so. */
  update(record: AtomicBatchRecord): void {
    this.store.run('UPDATE batches SET data = ? WHERE call = ?', JSON.stringify(record), record.call)
  }

  /** The atomic batch stays on offer. */
  rollbackFailed(record: AtomicBatchRecord, cause: Cause): void {
    this.store.durably(() => {
      this.update(record)
      const projects = record.reached.map(({ project }) => project)
      this.events.append(cause, 'batch.rollback_failed', { batch: record.call, projects })
    })
  }

  end(call: string, how: 'finished' | 'rolled_back' | 'kept', cause: Cause): void {
    this.store.durably(() => {
      this.store.run('DELETE FROM batches WHERE call = ?', call)
      this.events.append(cause, `batch.${how}`, { batch: call })
    })
  }
}
