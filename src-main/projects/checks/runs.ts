import { type CheckRun, checkRunSchema, type CheckStart } from '@shared/checks'
import { HOST } from '@shared/events'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'

// About 12 MB if each has a full excerpt.
const MAX_RUNS = 2000
const runRow = dataRow(checkRunSchema)

type Ending = Omit<CheckRun, keyof CheckStart | 'ended_at'>

/** The checks that are running, and the results of those that have ended. */
export class Runs {
  readonly #running = new Map<string, CheckStart>()

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {}

  running(): CheckStart[] {
    return [...this.#running.values()]
  }

  /** Newest first. */
  ended(limit: number): CheckRun[] {
    return this.store.all(runRow, 'SELECT data FROM check_runs ORDER BY seq DESC LIMIT ?', limit)
  }

  remembered(key: string): CheckRun | undefined {
    return this.store.get(runRow, 'SELECT data FROM check_runs WHERE key = ? ORDER BY seq DESC LIMIT 1', key)
  }

  /** For a failure that came from outside the files, such as a flaky test or a service that was down. */
  forgetFailures(): void {
    this.store.run('UPDATE check_runs SET key = NULL WHERE passed = 0')
  }

  begin(start: CheckStart): void {
    this.events.append({ actor: HOST, call: start.call }, 'check.started', start)
    this.#running.set(start.call, start)
  }

  /** With a `key`, the result is remembered. */
  end(start: CheckStart, result: Pick<CheckRun, 'passed' | 'output'>, key?: string): void {
    this.#record(start, result.passed ? 'passed' : 'failed', result, key)
  }

  /** `thrownAway` is why the queue had no more use for it. */
  cancel(start: CheckStart, thrownAway?: string): void {
    this.#record(start, 'cancelled', { passed: false, output: '', cancelled: true, thrown_away: thrownAway })
  }

  #record(start: CheckStart, verb: 'passed' | 'failed' | 'cancelled', ending: Ending, key: string | null = null): void {
    this.#running.delete(start.call)
    const data = JSON.stringify({ ...start, ...ending, ended_at: Date.now() })
    this.store.transaction(() => {
      this.store.run('INSERT INTO check_runs (key, passed, data) VALUES (?, ?, ?)', key, Number(ending.passed), data)
      this.store.run('DELETE FROM check_runs WHERE seq <= (SELECT MAX(seq) FROM check_runs) - ?', MAX_RUNS)
      this.events.append({ actor: HOST, call: start.call }, `check.${verb}`, start)
    })
  }
}
