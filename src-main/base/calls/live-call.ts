import { setMaxListeners } from 'node:events'
import type { CallRow, JsonObject, ProjectLine } from '@shared/calls'
import { withoutCredentials } from '@shared/credentials'
import type { Cause } from '@shared/events'
import { type ErrorInfo, Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { deferred } from '../async/waits'
import { KeptOutput } from '../process/kept-output'
import { endTree, type ProcessTree } from '../process/process-tree'
import type { Program, ProgramResult } from '../process/program'
import { type ProgramRecord, runProgram } from '../process/run-program'
import type { Call, Caller, ProjectProgress } from './call'

// What the operator sees of one project's output while it runs.
const LINE_BYTES = 64 << 10
// What `call_result` can page through, per stream. A call over many noisy projects keeps less of the later ones.
const STREAM_BYTES = 1 << 20
const GENEROUS_CALL_BYTES = 8 << 20
const MAX_SUMMARY_LENGTH = 200

export interface CallStart {
  agent: string
  tool: string
  summary: string
  arguments?: JsonObject
  /** Missing for the host's own work. */
  caller?: Caller
  replayOf?: string
  causedBy?: string
}

interface CallEnd {
  status: 'ok' | 'error' | 'cancelled'
  error?: ErrorInfo
  outcome?: string
  /** The whole `structuredContent` as JSON, before any cut. */
  resultJson?: string
  text?: string
}

/** What a call needs of the table that holds it. */
export interface CallKeeper {
  /** The call's row has changed. */
  changed(call: LiveCall): void
  /** Only the call's output or lines have changed. */
  active(call: LiveCall): void
  recordProgram(call: LiveCall): Promise<ProgramRecord>
}

type Line = Omit<ProjectLine, 'output'> & { kept: KeptOutput }

export class LiveCall implements Call {
  readonly id = newId('call')
  readonly cause: Cause
  readonly row: CallRow
  readonly #ending = deferred()
  /** Resolves when the call has ended and its processes are gone. */
  readonly ended = this.#ending.promise
  end: CallEnd | undefined
  readonly #lines = new Map<string, Line>()
  readonly #waits: { reason: string }[] = []
  /** The programs that have exited by themselves, and so may have left children running. */
  readonly #exited: { line: Line; tree: ProcessTree }[] = []
  #endingBackground: Promise<unknown> | undefined
  #controller: AbortController | undefined
  #cancellation: Failure | undefined
  #keptBytes = 0

  constructor(
    seq: number,
    readonly start: CallStart,
    private readonly keeper: CallKeeper,
  ) {
    const now = Date.now()
    this.cause = { actor: start.agent, call: this.id }
    this.row = {
      id: this.id,
      seq,
      agent: start.agent,
      tool: start.tool,
      summary: start.summary.slice(0, MAX_SUMMARY_LENGTH),
      status: 'running',
      projects: [],
      started_at: now,
      active_at: now,
      replay_of: start.replayOf,
      caused_by: start.causedBy,
      delivered: start.caller && !start.caller.replay ? false : undefined,
    }
  }

  /** Made when first asked for: most calls never do, and a signal is costly. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController()
      setMaxListeners(0, this.#controller.signal)
      if (this.#cancellation) this.#controller.abort(this.#cancellation)
    }
    return this.#controller.signal
  }

  get hasRunPrograms(): boolean {
    return [...this.#lines.values()].some((line) => line.command)
  }

  get cancellation(): Failure | undefined {
    return this.#cancellation
  }

  /** `why` is a sentence for the agent. Resolves when the call has ended. */
  cancel(why: string): Promise<void> {
    if (!this.end && !this.#cancellation) {
      this.#cancellation = new Failure('cancelled', why)
      this.#controller?.abort(this.#cancellation)
      void this.endBackground()
    }
    return this.ended
  }

  async endBackground(): Promise<void> {
    const ending = this.#exited.splice(0).map(async ({ line, tree }) => noteSurvivors(line, await endTree(tree)))
    await (this.#endingBackground = Promise.allSettled([this.#endingBackground, ...ending]))
  }

  /**
   * Call when the work is over. After a cancel, resolves to the error to show, once all processes are gone.
   * Otherwise its background children stay, whatever comes later.
   */
  async settle(): Promise<ErrorInfo | undefined> {
    if (!this.#cancellation) return void this.#exited.splice(0)
    await this.endBackground()
    const survivors = [...this.#lines.values()].flatMap((line) => line.survivors ?? [])
    const hint = `These processes could not be ended: ${survivors.join(', ')}.`
    return { ...this.#cancellation.info(), ...(survivors.length > 0 && { hint }) }
  }

  waitFor(reason: string): () => void {
    const wait = { reason }
    this.#waits.push(wait)
    this.#showWait()
    return () => {
      if (this.#waits.includes(wait)) this.#waits.splice(this.#waits.indexOf(wait), 1)
      this.#showWait()
    }
  }

  report(project: string, { state, note }: ProjectProgress): void {
    Object.assign(this.#line(project), { state, note })
    this.#touch()
  }

  async run(project: string, program: Program, watch?: (chunk: Buffer) => void): Promise<ProgramResult> {
    const { signal } = this
    signal.throwIfAborted()
    const line = this.#line(project)
    const recorded = await this.keeper.recordProgram(this)
    // On record while the call lasts, so that the host after a crash also finds a child that left the group.
    const record = { ...recorded, ended: () => void this.ended.then(() => recorded.ended()) }
    const command = [...program.command]
    Object.assign(line, { state: 'running', command, exit_code: undefined, ended_at: undefined })
    line.started_at ??= Date.now()
    this.#touch()
    const onOutput = (chunk: Buffer): void => {
      line.kept.write(chunk)
      watch?.(chunk)
      this.#touch()
    }
    const keepBytes = this.#keptBytes < GENEROUS_CALL_BYTES ? STREAM_BYTES : LINE_BYTES
    const onExit = (tree: ProcessTree): void => void this.#exited.push({ line, tree })
    const result = await runProgram(program, { signal, record, keepBytes, onOutput, onExit })
    this.#keptBytes += result.stdout.length + result.stderr.length
    line.state = signal.aborted ? 'cancelled' : result.exitCode === 0 && !result.error ? 'ok' : 'failed'
    Object.assign(line, { exit_code: result.exitCode, ended_at: Date.now(), note: result.error })
    noteSurvivors(line, result.survivors)
    this.#touch()
    return { ...result, stdout: shownOutput(command, result.stdout), stderr: shownOutput(command, result.stderr) }
  }

  lines(): ProjectLine[] {
    return [...this.#lines.values()].map(({ kept, ...line }) => ({
      ...line,
      output: shownOutput(line.command ?? [], kept.text()),
    }))
  }

  /** How many of the call's projects are done. */
  progress(): { done: number; total: number } {
    const lines = [...this.#lines.values()]
    return { done: lines.filter(({ state }) => state !== 'queued' && state !== 'running').length, total: lines.length }
  }

  finish(end: CallEnd): void {
    this.end = end
    const { row } = this
    row.status = end.status
    row.error = end.error
    row.outcome = end.outcome
    row.waiting_for = undefined
    row.ended_at = Date.now()
    this.keeper.changed(this)
    this.#ending.resolve()
  }

  /** The call's answer has reached the agent. */
  markDelivered(): void {
    if (this.row.delivered !== false) return
    this.row.delivered = true
    this.keeper.changed(this)
  }

  #line(project: string): Line {
    let line = this.#lines.get(project)
    if (!line) {
      this.#lines.set(project, (line = { project, state: 'queued', kept: new KeptOutput(LINE_BYTES) }))
      this.row.projects.push(project)
      this.keeper.changed(this)
    }
    return line
  }

  #showWait(): void {
    if (this.end) return
    this.row.waiting_for = this.#waits.at(-1)?.reason
    this.row.status = this.row.waiting_for === undefined ? 'running' : 'waiting'
    this.row.active_at = Date.now()
    this.keeper.changed(this)
  }

  #touch(): void {
    this.row.active_at = Date.now()
    this.keeper.active(this)
  }
}

function noteSurvivors(line: Line, survivors: number[]): void {
  if (survivors.length > 0) line.survivors = [...(line.survivors ?? []), ...survivors]
}

const REMOTE_VERB = /^(clone|fetch|pull|push|remote|ls-remote|config);?$/

/** Git repeats a remote's address with its credentials. Other output may be a file's content, and stays as it is. */
function shownOutput(command: readonly string[], output: string): string {
  const words = command.flatMap((argument) => argument.split(/\s+/))
  const namesRemotes = words.includes('git') && words.some((word) => REMOTE_VERB.test(word))
  return namesRemotes ? withoutCredentials(output) : output
}
