import { isDeepStrictEqual } from 'node:util'
import type { Run, RunDetails } from '@shared/automations'
import { type Cause, HOST, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import type { Pause } from '../../base/calls/pause'
import type { Ending, Order } from '../launching/launch'
import type { Launches } from '../launching/launches'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import type { Automations } from './automations'
import { advanced, type Automation, recorded } from './lifecycle'
import type { Runs } from './runs'
import { MINUTE_MS } from './schedule'

// Timers stand still while the machine sleeps, and know nothing of a clock that is set. So the clock is read this often.
const LONGEST_WAIT_MS = 30_000
// After downtime many are due together. The rest wait their turn.
const MAX_RUNS_AT_ONCE = 8
const BY_HOST: Cause = { actor: HOST }

export interface SchedulerParts {
  automations: Automations
  runs: Runs
  pause: Pause
  log: Log
  launches: Pick<Launches, 'run' | 'canRunOn' | 'giveUp' | 'isOverBudget'>
}

interface LiveRun {
  run: RunDetails
  stopper: AbortController
  ended: Promise<RunDetails>
}

/** Starts runs when they are due, one at a time for each automation, and records how they end. */
export class Scheduler {
  readonly #live = new Map<string, LiveRun>()
  #timer: NodeJS.Timeout | undefined
  #open = false

  constructor(private readonly parts: SchedulerParts) {
    parts.automations.changed.listen(() => this.wake())
    parts.pause.resumed.listen(() => this.wake())
  }

  /** Records the runs that the last host left, other than those that can go on. */
  recover(): Promise<void> {
    const { runs, automations, pause, launches } = this.parts
    const goesOn = ({ automationId, launch }: Run): boolean =>
      automations.enabled && !pause.paused && automations.find(automationId) !== undefined && launches.canRunOn(launch)
    const over = runs.unfinished().filter((run) => !goesOn(run))
    for (const run of over)
      this.#record({ ...run, status: 'stopped', ending: 'The host ended under it.', output: '' }, false)
    return launches.giveUp(over.map(({ launch }) => launch))
  }

  /** From now on, what is due runs. Call after `recover`. */
  open(): void {
    const { runs, automations, launches } = this.parts
    this.#open = true
    for (const run of runs.unfinished()) {
      const automation = automations.find(run.automationId)
      if (automation && launches.canRunOn(run.launch)) this.#follow(automation, { ...run, output: '' })
    }
    this.wake()
  }

  /** Looks at the schedules again, soon. */
  wake(inMs = 0): void {
    clearTimeout(this.#timer)
    if (this.#open) this.#timer = setTimeout(() => this.#startDue(), inMs)
  }

  /** The runs of an automation work as the agent that bears its id. */
  isRun(agent: string): boolean {
    return this.#live.has(agent) || this.parts.automations.find(agent) !== undefined
  }

  runNow(id: string, cause: Cause, unlessPaused = false): Pick<LiveRun, 'run' | 'ended'> {
    const { automations, pause } = this.parts
    automations.requireEnabled()
    const automation = automations.get(id)
    if (unlessPaused && pause.paused) throw new Failure('paused', 'Everything is paused, so the run was not started.')
    if (!this.#live.has(id)) return this.#run(automation, cause)
    throw new Failure('already_running', `The automation ${id} is running now, and a run never overlaps another.`)
  }

  /** Resolves when the automation's live run, if any, has ended. False if there is no such automation. */
  async delete(id: string, cause: Cause): Promise<boolean> {
    const { automations, runs } = this.parts
    if (!automations.find(id)) return false
    automations.remove(id, cause, () => runs.forget(id))
    await this.#stop(id, 'Its automation was deleted.')
    return true
  }

  async close(): Promise<void> {
    this.#open = false
    clearTimeout(this.#timer)
    await Promise.all([...this.#live.keys()].map((id) => this.#stop(id, 'The host ended under it.')))
  }

  async #stop(id: string, why: string): Promise<void> {
    const live = this.#live.get(id)
    live?.stopper.abort(why)
    await live?.ended
  }

  #startDue(): void {
    const { automations, pause, log } = this.parts
    if (!automations.enabled || pause.paused) return
    if (this.parts.launches.isOverBudget()) return this.wake(LONGEST_WAIT_MS)
    const waiting = automations
      .list()
      .flatMap((automation) => (automation.nextRunAt === undefined ? [] : { automation, at: automation.nextRunAt }))
      .filter(({ automation }) => !this.#live.has(automation.id))
    const [next] = waiting.toSorted((a, b) => a.at - b.at)
    if (!next || this.#live.size >= MAX_RUNS_AT_ONCE) return
    if (next.at > Date.now()) return this.wake(Math.min(next.at - Date.now(), LONGEST_WAIT_MS))
    try {
      this.#run(next.automation, BY_HOST)
    } catch (error) {
      log.error(`A run of ${next.automation.id} could not be begun.`, error)
      this.wake(LONGEST_WAIT_MS)
    }
  }

  #run(automation: Automation, cause: Cause): LiveRun {
    const { automations, runs, pause } = this.parts
    const run: RunDetails = {
      run: newId('run'),
      automationId: automation.id,
      launch: newId('launch'),
      trigger: cause.actor === OPERATOR ? 'operator' : 'schedule',
      ...(pause.paused && { during_pause: true }),
      status: 'running',
      started_at: Date.now(),
      output: '',
    }
    const begun: Automation = { ...advanced(automation, run.started_at), lastRunStatus: 'running' }
    automations.save(begun, 'automation.started', cause, () => runs.save(run))
    return this.#follow(automation, run)
  }

  #follow(automation: Automation, run: RunDetails): LiveRun {
    const stopper = new AbortController()
    const live = { run, stopper, ended: this.#seeThrough(automation, run, stopper) }
    this.#live.set(automation.id, live)
    return live
  }

  async #seeThrough(automation: Automation, begun: RunDetails, stopper: AbortController): Promise<RunDetails> {
    const { id, launcher, prompt, targetTaskId, timeoutMinutes } = automation
    const overdue = `It passed its deadline of ${timeoutMinutes} min.`
    const deadline = setTimeout(() => stopper.abort(overdue), timeoutMinutes * MINUTE_MS)
    const order: Order = { origin: 'automation', agent: id, launcher, task: prompt, task_key: targetTaskId }
    const { outcome, evidence, exit_code, output, resumable } = await this.parts.launches
      .run(begun.launch, order, stopper.signal, BY_HOST)
      .catch((error: unknown): Ending => {
        return { outcome: 'failed', evidence: explain(error, 'launch', this.parts.log).message, output: '' }
      })
    clearTimeout(deadline)
    // The host is ending, and the next one goes on with this run.
    if (resumable) return begun
    const status = outcome === 'stopped' && stopper.signal.reason === overdue ? 'failed' : outcome
    const run: RunDetails = { ...begun, status, ending: evidence, exit_code, output, ended_at: Date.now() }
    this.#live.delete(id)
    this.#record(run, !isDeepStrictEqual(this.parts.automations.find(id)?.schedule, automation.schedule))
    this.wake()
    return run
  }

  #record(run: RunDetails, rescheduled: boolean): void {
    const { automations, runs, log } = this.parts
    // The automation is read afresh: the run may have paused it, and anybody may have changed or deleted it.
    const present = automations.find(run.automationId)
    if (!present) return
    // Times that came during the run are skipped.
    const spent = rescheduled ? present : advanced(present, run.ended_at ?? run.started_at)
    try {
      automations.save(recorded(spent, run.status, rescheduled), 'automation.ran', BY_HOST, () => runs.save(run))
    } catch (error) {
      log.error(`The run ${run.run} could not be recorded.`, error)
    }
  }
}
