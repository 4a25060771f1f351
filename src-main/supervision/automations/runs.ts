import { z } from 'zod'
import { type Run, type RunDetails, runSchema } from '@shared/automations'
import { Failure } from '@shared/failure'
import type { Store } from '../../base/store/database'
import { dataRow } from '../../base/store/json-column'

// With the limit on automations, these keep the table under 200 MB at the very worst.
const KEPT_RUNS = 50
const KEPT_OUTPUT_LENGTH = 16_000

const runRow = dataRow(runSchema)

/** The newest runs of each automation. */
export class Runs {
  constructor(private readonly store: Store) {}

  /** Newest first. */
  of(automation: string): Run[] {
    return this.store.all(runRow, 'SELECT data FROM automation_runs WHERE automation = ? ORDER BY seq DESC', automation)
  }

  unfinished(): Run[] {
    return this.store.all(runRow, "SELECT data FROM automation_runs WHERE status = 'running'")
  }

  output(run: string): string {
    const row = this.store.get(z.object({ output: z.string() }), 'SELECT output FROM automation_runs WHERE id = ?', run)
    if (row) return row.output
    throw new Failure(
      'unknown_run',
      `There is no run "${run}". Only the newest ${KEPT_RUNS} of an automation are kept.`,
    )
  }

  save({ output, ...run }: RunDetails): void {
    const kept = output.length > KEPT_OUTPUT_LENGTH ? `[…]\n${output.slice(-KEPT_OUTPUT_LENGTH)}` : output
    const upsert = `INSERT INTO automation_runs (id, automation, status, data, output) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET status = excluded.status, data = excluded.data, output = excluded.output`
    this.store.run(upsert, run.run, run.automationId, run.status, JSON.stringify(run), kept)
    this.#keepNewest(run.automationId, KEPT_RUNS)
  }

  forget(automation: string): void {
    this.#keepNewest(automation, 0)
  }

  #keepNewest(automation: string, count: number): void {
    const older = 'SELECT seq FROM automation_runs WHERE automation = ? ORDER BY seq DESC LIMIT -1 OFFSET ?'
    this.store.run(`DELETE FROM automation_runs WHERE seq IN (${older})`, automation, count)
  }
}
