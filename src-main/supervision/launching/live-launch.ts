import { once } from 'node:events'
import { HOST } from '@shared/events'
import type { CallTable } from '../../base/calls/call-table'
import type { Programs } from '../../base/calls/programs'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import type { Program } from '../../base/process/program'
import type { ProgramRecord } from '../../base/process/run-program'
import type { Adapter } from '../programs/adapter'
import { ADAPTERS } from '../programs/adapters'
import type { Brief, Plan } from '../programs/launcher'
import { Terminal } from '../terminals/terminal'
import { type Ending, lastStatus, type Launch, NOT_RESUMED, type Running, type Verdict, verdictOn } from './launch'
import { Preparation, type PreparationParts } from './preparation'
import { reasonToKeep } from './resumption'

export interface LaunchParts extends PreparationParts {
  calls: CallTable
  programs: Programs
  log: Log
}

export type Starter = (program: Program, record: ProgramRecord) => Running

/** One launch, from when it leaves the queue until all has been cleared up after its program. */
export class LiveLaunch {
  readonly id: string
  /** Never rejects. */
  readonly ended: Promise<Ending>
  running: Running | undefined
  /** How it was started. */
  program: Program | undefined
  /** Its program is to resume a conversation, and has not begun a turn in it yet. */
  resuming: Launch['resumption']
  readonly #started: () => void
  #beforeEnd: (() => Promise<void>) | undefined
  readonly #parts: LaunchParts
  readonly #preparation: Preparation
  readonly #stopper = new AbortController()

  constructor(id: string, parts: LaunchParts, start: Starter, started: () => void) {
    this.id = id
    this.#started = started
    this.#parts = parts
    this.#preparation = new Preparation(id, parts)
    this.ended = this.#run(start).then(
      (verdict) => this.#finish(verdict),
      async (error: unknown) => {
        await this.running?.end()
        return this.#finish(this.#verdictOnError(error))
      },
    )
  }

  /** Missing for a launcher of the settings. */
  get adapter(): Adapter | undefined {
    return ADAPTERS.find((adapter) => adapter === this.#preparation.launcher)
  }

  get brief(): Brief | undefined {
    return this.#preparation.brief
  }

  get plan(): Plan | undefined {
    return this.#preparation.plan
  }

  get terminal(): Terminal | undefined {
    return this.running instanceof Terminal ? this.running : undefined
  }

  /** Whether the session has ended. An interactive program does not exit then, but waits for another prompt. */
  get done(): boolean {
    return this.#preparation.workplace?.isLive() === false
  }

  /** `why` is a sentence. */
  stop(why: string): Promise<Ending> {
    this.#stopper.abort(why)
    return this.ended
  }

  keepAnswers(): void {
    try {
      this.plan?.keepAnswers?.()
    } catch (error) {
      this.#parts.log.error(`The answers given to the program of ${this.id} could not be kept.`, error)
    }
  }

  /** Runs once its program has ended, while its screen is still there. It must not reject. */
  beforeEnd(step: () => Promise<void>): void {
    this.#beforeEnd = step
  }

  async #run(start: Starter): Promise<Verdict> {
    const { table, calls, programs } = this.#parts
    const { signal } = this.#stopper
    const stopped = once(signal, 'abort')
    const { launcher, title, resumption } = table.get(this.id)
    this.resuming = resumption
    table.change(this.id, { state: 'starting', evidence: 'Its worktree is being made', at: Date.now() })
    const own = { agent: HOST, tool: 'launch', summary: `${launcher}: ${title}`, signal }
    const program = (this.program = await calls.runOwn(own, (call) => this.#preparation.make(call)))
    signal.throwIfAborted()
    const record = programs.record()
    const running = (this.running = start(program, record))
    const has_screen = this.terminal !== undefined
    table.change(this.id, {
      state: has_screen ? 'working' : 'running',
      evidence: 'Started',
      at: Date.now(),
      has_screen,
      resumption: undefined,
    })
    this.#started()

    const exit = await Promise.race([running.exited, stopped.then(() => undefined)])
    // Even if the program exited by itself, the processes that it left in the background are ended.
    const survivors = await running.end()
    if (survivors.length > 0)
      return { outcome: 'failed', evidence: `These processes outlived SIGKILL: ${survivors.join(', ')}.` }
    await running.exited
    record.ended()
    return exit && !signal.aborted ? verdictOn(exit) : { outcome: 'stopped', evidence: String(signal.reason) }
  }

  #verdictOnError(error: unknown): Verdict {
    const { signal } = this.#stopper
    if (signal.aborted) return { outcome: 'stopped', evidence: String(signal.reason) }
    const { code, message, hint } = explain(error, 'launch', this.#parts.log)
    return { outcome: code === 'cancelled' ? 'stopped' : 'failed', evidence: hint ? `${message} ${hint}` : message }
  }

  async #finish(verdict: Verdict): Promise<Ending> {
    const { table, calls, log } = this.#parts
    const note = (error: unknown): void => log.error(`Clearing up after ${this.id} failed.`, error)
    await this.#beforeEnd?.()
    this.keepAnswers()
    // A program that was killed early may not have written its conversation down, and would refuse it for ever.
    if (this.resuming && verdict.exit_code) {
      table.change(this.id, { conversation: undefined, message: this.resuming.text })
      verdict = { ...verdict, evidence: NOT_RESUMED }
    }
    const launch = table.get(this.id)
    const reason = reasonToKeep(launch, verdict, calls.closing)
    const resumable = (await this.#preparation.clear(reason !== undefined).catch(note)) === true
    const { need, ...ending } = lastStatus(launch, verdict, resumable ? reason : undefined)
    const screen = this.terminal?.screen
    const output = screen?.text() ?? ''
    screen?.dispose()
    this.running = undefined
    try {
      table.finish(this.id, { ...ending, need, resumable: resumable || undefined }, screen?.snapshot())
    } catch (error) {
      note(error)
    }
    return { ...ending, output, resumable }
  }
}
