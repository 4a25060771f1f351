import type { Cause } from '@shared/events'
import { type ErrorInfo, Failure } from '@shared/failure'
import { type InterruptedBatch, recoveryCommand, type Rollback } from '@shared/repos'
import type { Call } from '../../../base/calls/call'
import { unfinishedOperation } from '../../../base/git/checkouts'
import type { ProjectLocks } from '../../../base/git/locks'
import { gitDirOf } from '../../../base/git/repository'
import { markedFiles } from '../../../base/git/index-marks'
import { readStatus } from '../../../base/git/status'
import type { Log } from '../../../base/process/log'
import type { AtomicBatchRecords, AtomicBatchRecord, Reached } from './records'
import { AtomicBatchProgress } from './progress'
import { attend, type FanOut, type Scope, type Stop } from '../fan-out'
import { goalOfLateRollback, someOf } from './later-work'
import { type ProjectOutcome, reported, wordsOf } from '../outcome'
import { requireRepositoryAt, Visit } from '../visit'

export interface AtomicBatchResult {
  outcomes: ProjectOutcome[]
  error?: ErrorInfo
  rollback?: Rollback
}

/** Atomic batches: a command succeeds in every project, or those that it reached are put back. */
export class AtomicBatches {
  readonly #running = new Set<string>()

  constructor(
    private readonly fanOut: FanOut,
    private readonly locks: ProjectLocks,
    private readonly records: AtomicBatchRecords,
    private readonly log: Log,
  ) {}

  async run(scope: Scope, command: string[]): Promise<AtomicBatchResult> {
    const { call } = scope
    const stops = this.fanOut.plan(scope)
    const dirs = stops.flatMap((stop) => (stop instanceof Visit ? [stop.dir] : []))
    this.#running.add(call.id)
    try {
      return await this.#alone(
        dirs,
        call,
        async () => (await this.#refusal(stops, call)) ?? this.#go(stops, command, call),
      )
    } finally {
      this.#running.delete(call.id)
    }
  }

  /** The atomic batches that a crash cut short, or whose rollback failed. */
  interrupted(): InterruptedBatch[] {
    return this.#cutShort().map(({ call, agent, command, started_at, reached }) => ({
      call,
      agent,
      command,
      started_at,
      projects: reached.map((one) => one.project),
      failed: reached.flatMap(({ project, error }) => (error === undefined ? [] : [{ project, error }])),
    }))
  }

  /** Call at the host's start, before anyone can work in the projects that a crash left half done. */
  async start(): Promise<void> {
    for (const record of this.#cutShort()) {
      await this.#progressOf(record).takeUp()
      this.log.info(
        `The atomic batch ${record.call} is half done. "swarmdeck batch rollback ${record.call}" undoes it.`,
      )
    }
  }

  /** Rolls back an interrupted atomic batch under `call`. Projects that cannot be put back stay on offer. */
  recover(batch: string, call: Call, force = false): Promise<Rollback> {
    const dirs = this.#find(batch).reached.map((one) => one.dir)
    return this.#alone(dirs, call, () =>
      this.#progressOf(this.#find(batch)).rollBack(call, (reached) => goalOfLateRollback(reached, force)),
    )
  }

  keep(batch: string, cause: Cause): void {
    this.records.end(this.#find(batch).call, 'kept', cause)
  }

  #progressOf(record: AtomicBatchRecord): AtomicBatchProgress {
    return new AtomicBatchProgress(record, this.records, this.log)
  }

  #cutShort(): AtomicBatchRecord[] {
    return this.records.all().filter((record) => !this.#running.has(record.call))
  }

  #find(batch: string): AtomicBatchRecord {
    const record = this.#cutShort().find((one) => one.call === batch)
    if (!record) throw new Failure('unknown_batch', `No interrupted batch has the id "${batch}".`)
    return record
  }

  #alone<T>(dirs: string[], call: Call, work: () => Promise<T>): Promise<T> {
    const holder = `an atomic batch by ${call.cause.actor}`
    return this.locks.withTurn(
      dirs,
      { holder, long: true, signal: call.signal, onWait: (why) => call.waitFor(why) },
      work,
    )
  }

  /** The answer of an atomic batch that must not start. */
  async #refusal(stops: Stop[], call: Call): Promise<AtomicBatchResult | undefined> {
    const problems = await Promise.all(
      stops.map(async (stop) =>
        stop instanceof Visit
          ? this.fanOut.readOne(call, () => startOf(stop)).then(() => undefined, wordsOf)
          : stop.error,
      ),
    )
    call.signal.throwIfAborted()
    if (problems.every((problem) => problem === undefined)) return undefined
    const outcomes = stops.map((stop, at) => {
      if (!(stop instanceof Visit)) return stop
      const error = problems[at]
      return reported(
        call,
        stop.project.name,
        error === undefined ? { skipped: 'The batch did not start.' } : { error },
      )
    })
    const names = outcomes.filter(({ error }) => error !== undefined).map(({ project }) => project)
    const message = `Nothing was run: an atomic batch needs every project clean and usable, and these are not: ${names.join(', ')}.`
    return {
      outcomes,
      error: { code: 'not_clean', message, hint: 'Commit or stash their changes, or leave them out.' },
    }
  }

  async #go(stops: Stop[], command: string[], call: Call): Promise<AtomicBatchResult> {
    const record: AtomicBatchRecord = {
      call: call.id,
      agent: call.cause.actor,
      command,
      started_at: Date.now(),
      reached: [],
    }
    const progress = this.#progressOf(record)
    const outcomes: ProjectOutcome[] = []
    let failure: ProjectOutcome | undefined
    for (const stop of stops) {
      const outcome = await attend(stop, async (visit) => {
        if (failure) return { skipped: `Not reached: the batch failed in ${failure.project}.` }
        // Looked at again, since someone may have begun to edit it while the batch was in the earlier ones.
        return progress.reach(await startOf(visit), call, () => visit.run(command))
      })
      outcomes.push(outcome)
      if (outcome.error !== undefined) failure ??= outcome
    }
    if (!failure && !call.signal.aborted) {
      this.records.end(call.id, 'finished', call.cause)
      return { outcomes }
    }
    const cause = call.signal.aborted
      ? wordsOf(call.signal.reason)
      : `The batch failed in ${failure?.project}: ${failure?.error}`
    const code = call.signal.aborted ? 'cancelled' : 'batch_failed'
    // A child in the background could write to a project that has been put back.
    await call.endBackground()
    const rollback = await progress.rollBack(call, (reached) => reached)
    return { outcomes, rollback, error: { code, ...describeRollback(cause, rollback) } }
  }
}

/** Where a project stands. Throws unless it is clean. */
async function startOf({ project, dir, call }: Visit): Promise<Reached> {
  requireRepositoryAt(dir)
  const operation = await unfinishedOperation({ dir, gitDir: gitDirOf(dir) })
  if (operation) throw new Failure('not_clean', `It is in the middle of a ${operation}.`)
  const { branch, commit, files } = await readStatus(dir, call.signal)
  const marked = (await markedFiles(dir)).map(({ file }) => file)
  if (files.length === 0) return { project: project.name, dir, branch, commit, marked }
  throw new Failure('not_clean', `It has uncommitted changes: ${someOf(files.map((file) => file.path))}.`)
}

function describeRollback(cause: string, { failed, restored }: Rollback): Omit<ErrorInfo, 'code'> {
  const names = failed.map(({ project }) => project).join(', ')
  const message = `${cause} ${names ? `These could not be put back: ${names}. The operator is offered another try.` : 'Every project that it reached was put back.'}`
  if (!restored.some(recoveryCommand)) return { message }
  const hint =
    'To bring the work back in a project: "git merge COMMIT" with the first of its replaced_commits, if it has any, then "git stash apply STASH".'
  return { message, hint }
}
