import type { Rollback } from '@shared/repos'
import type { Call } from '../../../base/calls/call'
import type { Position } from '../../../base/git/reset'
import type { Log } from '../../../base/process/log'
import type { AtomicBatchRecords, AtomicBatchRecord, Reached } from './records'
import { leftIn } from './later-work'
import { wordsOf } from '../outcome'
import { describeKept, type Kept, restore } from './rollback'

const HEARTBEAT_MS = 1000
// A busy host misses heartbeats, and its command goes on for a moment after a crash.
const AFTERMATH_MS = 10_000

/** Keeps one atomic batch's record true as its projects change, so that a rollback can be taken up after any crash. */
export class AtomicBatchProgress {
  constructor(
    private readonly record: AtomicBatchRecord,
    private readonly records: AtomicBatchRecords,
    private readonly log: Log,
  ) {}

  /** Runs the command in one more project. Throws, and runs nothing, if that cannot be recorded. */
  async reach<T>(reached: Reached, call: Call, command: () => Promise<T>): Promise<T> {
    const record = this.record
    this.records.save({ ...record, alive_at: Date.now(), reached: [...record.reached, reached] }, call.cause)
    record.reached.push(reached)
    return this.#change(reached, command)
  }

  /** Notes how a crash left the project that the batch was at work in. */
  async takeUp(): Promise<void> {
    const { reached, alive_at: alive } = this.record
    for (const one of reached) if (one.left === undefined) one.left = await leftIn(one, alive && alive + AFTERMATH_MS)
    this.#note()
  }

  /**
   * Puts the projects back, the last one first, and leaves those that fail on offer. It takes no signal: nothing
   * interrupts it. The caller holds their turns.
   */
  async rollBack(call: Call, goalOf: (reached: Reached) => Position | Promise<Position>): Promise<Rollback> {
    const record = this.record
    const restored: Rollback['restored'] = []
    const failed: Rollback['failed'] = []
    for (const reached of record.reached.toReversed()) {
      const { project } = reached
      const kept: Kept = { stash: null, replaced_commits: [] }
      try {
        const { branch, commit } = await goalOf(reached)
        Object.assign(reached, { branch, commit })
        await this.#change(reached, () => restore(reached, kept, `Taken away by the rollback of ${record.call}`))
        record.reached = record.reached.filter((one) => one !== reached)
        restored.unshift({ project, ...kept })
        call.report(project, { state: 'restored', note: describeKept(kept) })
      } catch (cause) {
        reached.error = [wordsOf(cause), describeKept(kept)].filter(Boolean).join(' ')
        failed.unshift({ project, error: reached.error })
        call.report(project, { state: 'failed', note: `Not restored. ${reached.error}` })
      }
    }
    if (failed.length > 0) this.records.rollbackFailed(record, call.cause)
    else this.records.end(record.call, 'rolled_back', call.cause)
    return { status: failed.length === 0 ? 'success' : 'failed', restored, failed }
  }

  /** Whatever `work` does to the project counts as the batch's doing. */
  async #change<T>(reached: Reached, work: () => Promise<T>): Promise<T> {
    const beat = (): void => {
      this.record.alive_at = Date.now()
      this.#note()
    }
    reached.left = undefined
    beat()
    const heartbeat = setInterval(beat, HEARTBEAT_MS)
    try {
      return await work()
    } finally {
      reached.left = await leftIn(reached)
      clearInterval(heartbeat)
      this.#note()
    }
  }

  /** A full disk must not stop a rollback. An outdated record only makes a later one more careful. */
  #note(): void {
    try {
      this.records.update(this.record)
    } catch (error) {
      this.log.error(`The record of the batch ${this.record.call} could not be updated.`, error)
    }
  }
}
