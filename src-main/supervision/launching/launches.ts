import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { type LaunchRequest, MAX_QUEUED } from '@shared/launches'
import { Signal } from '@shared/signal'
import type { Pause } from '../../base/calls/pause'
import type { Program } from '../../base/process/program'
import { Pacer } from '../terminals/pacer'
import { Terminal } from '../terminals/terminal'
import { findProgram } from './find-program'
import {
  type Ending,
  HOST_ENDED,
  type Launch,
  OPERATOR_STOPPED,
  OPERATOR_UNQUEUED,
  type Order,
  OVER_BUDGET,
} from './launch'
import { launcherNamed } from './launchers'
import { type LaunchParts, LiveLaunch, type Starter } from './live-launch'
import { OwnTerminal } from './own-terminal'
import { Preparation } from './preparation'
import { ONLY_ON_A_CLICK, reasonToKeep, resumesByItself } from './resumption'

const LOOK_EVERY_MS = 500
// Agents that have finished and not exited hold no place in the queue, but each still holds a process and a screen.
const MAX_LIVE = 128
const CUT_OFF = { outcome: 'stopped', evidence: HOST_ENDED } as const
const RESUMABLE = { resumable: true, need: 'resume' } as const

interface Parts extends LaunchParts {
  pause: Pause
  isDaySpent(): boolean
}

/** Starts agents' programs: from the queue as places come free, or at once for a run or the operator's terminal. */
export class Launches {
  /** Fires when a launch's program has been started. */
  readonly started = new Signal<LiveLaunch>()
  /** Fires, again and again, while the queue is empty and has `room`. */
  readonly vacant = new Signal()
  readonly #parts: Parts
  readonly #live = new Map<string, LiveLaunch>()
  readonly #pacer = new Pacer()
  readonly #inTerminal: Starter = (program, record) => new Terminal(program, record, this.#pacer)
  #open = false
  #looking: NodeJS.Timeout | undefined

  constructor(parts: Parts) {
    this.#parts = parts
    parts.pause.resumed.listen(() => this.advance())
  }

  /** Ends an agent's calls and programs. Resolves with the number of calls that were cancelled. */
  stopAgent(agent: string, cause: Cause): Promise<number> {
    const own = [...this.#live.values()].filter(({ id }) => this.#parts.table.get(id).agent === agent)
    return this.#parts.agents.stop(
      agent,
      cause,
      own.map((live) => this.#stopForOperator(live)),
    )
  }

  /** Clears up after the last host. Its queue stays, and the queue's unattended launches go on. */
  async recover(): Promise<void> {
    const { table } = this.#parts
    for (const launch of table.list()) {
      const { launch: id, state, origin } = launch
      if (state === 'exited' || (state === 'queued' && origin === 'queue')) continue
      const isKept = await new Preparation(id, this.#parts).clear(reasonToKeep(launch, CUT_OFF, true) !== undefined)
      table.finish(id, { ...CUT_OFF, ...(isKept && RESUMABLE) })
    }
    this.forgetLostPlaces()
    for (const launch of table.list()) if (launch.origin === 'queue' && resumesByItself(launch)) this.#requeue(launch)
  }

  /** A session that was kept for a resume may have expired, or been ended, since. */
  forgetLostPlaces(): void {
    const { table, workplaces } = this.#parts
    for (const { launch, resumable, worktree, agent = '' } of table.list())
      if (resumable && !workplaces.isKept(worktree, agent))
        table.report(launch, { resumable: undefined, need: undefined })
  }

  /**
   * Starts a `resumable` launch again at once, in its conversation and its worktree. With `anew`, that worktree
   * is made anew, from what the session `takesUp` has left.
   */
  resume(id: string, text: string | undefined, cause: Cause, anew?: { takesUp?: string }): void {
    const launch = this.#parts.table.get(id)
    if (!(launch.resumable || anew) || launch.origin === 'automation' || this.#live.has(id)) {
      const hint = 'Continue its task, which starts an agent on its saved edits.'
      throw new Failure('not_resumable', `“${launch.title}” has no conversation and worktree to go on with.`, { hint })
    }
    this.#requeue(
      launch,
      { resumption: { text, isRemade: anew !== undefined }, resumes: 0, takes_up: anew?.takesUp },
      cause,
    )
    this.#begin(id, this.#inTerminal)
  }

  /** Ends the sessions of those launches that were kept for a resume. Their edits are saved. */
  async giveUp(ids: readonly string[]): Promise<void> {
    const { table, workplaces } = this.#parts
    const kept = table.list().filter(({ launch, resumable }) => resumable && ids.includes(launch))
    const leaving = kept.map(({ worktree, agent = '' }) => workplaces.giveUp(worktree, agent))
    this.forgetLostPlaces()
    await Promise.all(leaving)
  }

  /** Whether the run of an automation that the host's end cut off can go on, by another `run` with its id. */
  canRunOn(id: string): boolean {
    return this.#parts.table.list().some((launch) => launch.launch === id && resumesByItself(launch))
  }

  /** From now on, the queue moves. */
  open(): void {
    this.#open = true
    this.advance()
  }

  async close(): Promise<void> {
    await Promise.all([...this.#live.values()].map((live) => live.stop(HOST_ENDED)))
  }

  live(id: string): LiveLaunch | undefined {
    return this.#live.get(id)
  }

  terminalOf(id: string): Terminal {
    const terminal = this.live(id)?.terminal
    if (terminal) return terminal
    throw new Failure(
      'no_terminal',
      `The program of “${this.#parts.table.get(id).title}” is not running in a terminal here.`,
    )
  }

  ownTerminalOf(id: string): OwnTerminal | undefined {
    const running = this.live(id)?.running
    return running instanceof OwnTerminal ? running : undefined
  }

  /** Refuses requests that are sure to fail at their turn. */
  async requireStartable(requests: readonly Pick<LaunchRequest, 'launcher' | 'projects'>[]): Promise<void> {
    const { settings, workspace, root } = this.#parts
    for (const name of new Set(requests.map(({ launcher }) => launcher)))
      await findProgram(launcherNamed(name, settings.current()), root)
    for (const name of new Set(requests.flatMap(({ projects = [] }) => projects))) workspace.resolve(name)
  }

  /** Adds all or none, and answers with their ids. */
  enqueue(requests: readonly Order[], cause: Cause): string[] {
    const { table } = this.#parts
    if (table.list().filter(({ state }) => state === 'queued').length + requests.length > MAX_QUEUED)
      throw new Failure('queue_full', `At most ${MAX_QUEUED} launches can be queued.`)
    const orders = new Map(requests.map((request) => [newId('launch'), request]))
    table.add(orders, cause)
    this.advance()
    return [...orders.keys()]
  }

  /** While the day's budget is spent, nothing starts by itself. */
  isOverBudget(): boolean {
    return this.#parts.isDaySpent()
  }

  /** Ends a program that is past a budget. Its work is kept, and its conversation where it can be resumed. */
  halt(id: string): void {
    this.#parts.table.change(id, ONLY_ON_A_CLICK)
    void this.#live.get(id)?.stop(OVER_BUDGET)
  }

  /** How many more launches of the queue could start now. */
  room(): number {
    const { table, pause, calls } = this.#parts
    if (!this.#open || pause.paused || calls.closing || this.isOverBudget()) return 0
    const working = [...this.#live.values()].filter(({ id, done }) => !done && table.find(id)?.origin === 'queue')
    return Math.max(0, Math.min(table.atOnce() - working.length, MAX_LIVE - this.#live.size))
  }

  /** Starts the queue's next launches, if there is room. */
  advance(): void {
    const queued = this.#parts.table.list().filter(({ origin, state }) => origin === 'queue' && state === 'queued')
    for (const { launch } of queued.slice(0, this.room())) this.#begin(launch, this.#inTerminal)
    if (this.room() > 0) this.vacant.emit()
  }

  /** Starts a program at once, outside the queue. If `signal` aborts, its reason is shown as why the launch stopped. */
  async run(id: string, order: Order, signal: AbortSignal, cause: Cause): Promise<Ending> {
    if (this.canRunOn(id)) this.#requeue(this.#parts.table.get(id))
    else this.#parts.table.add(new Map([[id, order]]), cause)
    const live = this.#begin(id, this.#inTerminal)
    signal.addEventListener('abort', () => void live.stop(String(signal.reason)), { once: true })
    return live.ended
  }

  /** `hand` is given the program, which the caller runs. */
  runInOwnTerminal(id: string, hand: (program: Program) => void): LiveLaunch {
    const { state, origin } = this.#parts.table.get(id)
    if (state !== 'queued' || origin !== 'own_terminal')
      throw new Failure('not_waiting', `The launch ${id} does not wait for a terminal.`)
    return this.#begin(id, (program, record) => new OwnTerminal(program, record, hand))
  }

  /** Resolves when their calls and processes have ended. */
  async stop(ids: readonly string[], cause: Cause): Promise<void> {
    const { table, agents } = this.#parts
    const launches = ids.map((id) => table.get(id))
    // Queued launches go first, so that none takes the place of a launch that has just stopped.
    for (const { launch, resumption } of launches.filter(({ state }) => state === 'queued')) {
      table.finish(
        launch,
        { outcome: 'stopped', evidence: OPERATOR_UNQUEUED, ...(resumption && { ...RESUMABLE, ...ONLY_ON_A_CLICK }) },
        undefined,
        cause,
      )
    }
    const stopping = launches.map(async ({ launch, agent }) => {
      const live = this.#live.get(launch)
      if (live)
        await (agent !== undefined && agents.find(agent) ? this.stopAgent(agent, cause) : this.#stopForOperator(live))
    })
    await Promise.all(stopping)
  }

  async #stopForOperator(live: LiveLaunch): Promise<void> {
    const { resumable } = await live.stop(OPERATOR_STOPPED)
    if (resumable) this.#parts.table.change(live.id, ONLY_ON_A_CLICK)
  }

  #requeue({ launch, resumes = 0, unsent }: Launch, change: Partial<Launch> = {}, cause?: Cause): void {
    const text = [...new Set([unsent, change.resumption?.text])].filter(Boolean).join('\n\n') || undefined
    const resumption = { ...change.resumption, text }
    const past = { resumable: undefined, need: undefined, outcome: undefined, exit_code: undefined }
    const queued = { state: 'queued', evidence: 'Waits for its turn to be resumed', at: Date.now() } as const
    this.#parts.table.change(
      launch,
      { ...past, ...queued, takes_up: undefined, resumes: resumes + 1, ...change, resumption, unsent: undefined },
      cause,
    )
  }

  #begin(id: string, start: Starter): LiveLaunch {
    const live: LiveLaunch = new LiveLaunch(id, this.#parts, start, () => this.started.emit(live))
    this.#live.set(id, live)
    this.#looking ??= setInterval(() => this.#look(), LOOK_EVERY_MS)
    void live.ended.then(() => {
      this.#live.delete(id)
      this.#look()
    })
    return live
  }

  #look(): void {
    try {
      this.advance()
    } catch (error) {
      this.#parts.log.error('The queue of launches could not move.', error)
    }
    if (this.#live.size > 0) return
    clearInterval(this.#looking)
    this.#looking = undefined
  }
}
