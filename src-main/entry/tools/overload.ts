import type { ErrorInfo } from '@shared/failure'
import { Failure } from '@shared/failure'
import type { Call } from '../../base/calls/call'

// Expensive work is mostly a git process, so more at once would only take the cores from lands.
const RUNNING = 4
const RUNNING_PER_AGENT = 2
const WAITING = 256
const WAITING_PER_AGENT = 32
const LONGEST_WAIT_MS = 20_000

/** A refusal that says when to try again. */
export class Busy extends Failure {
  readonly #retryAfterS: number

  constructor(message: string) {
    // Spread out, so that those who were refused together do not come back together.
    const retryAfterS = 2 + Math.floor(Math.random() * 4)
    super('busy', message, { hint: `Nothing was run. Try again in ${retryAfterS} s.` })
    this.#retryAfterS = retryAfterS
  }

  override info(): ErrorInfo & { retry_after_s: number } {
    return { ...super.info(), retry_after_s: this.#retryAfterS }
  }
}

/** Lets a few expensive calls run at once. Agents that wait take turns, however many calls each has sent. */
export class ExpensiveWork {
  readonly #running = new Map<string, number>()
  /** In the order of the agents' next turns. */
  readonly #queues = new Map<string, Set<() => void>>()
  #runningCount = 0
  #waitingCount = 0

  async run<T>(agent: string, call: Call, work: () => T | Promise<T>): Promise<T> {
    if (this.#hasRoom(agent)) this.#count(agent, 1)
    else await this.#turn(agent, call)
    try {
      return await work()
    } finally {
      this.#count(agent, -1)
      this.#startNext()
    }
  }

  #hasRoom(agent: string): boolean {
    return this.#runningCount < RUNNING && (this.#running.get(agent) ?? 0) < RUNNING_PER_AGENT
  }

  #count(agent: string, change: 1 | -1): void {
    const count = (this.#running.get(agent) ?? 0) + change
    this.#runningCount += change
    if (count > 0) this.#running.set(agent, count)
    else this.#running.delete(agent)
  }

  #turn(agent: string, call: Call): Promise<void> {
    const queue = this.#queues.get(agent) ?? new Set()
    if (queue.size >= WAITING_PER_AGENT) throw new Busy(`You already have ${queue.size} expensive calls waiting.`)
    if (this.#waitingCount >= WAITING) throw new Busy('The host has too much expensive work waiting.')
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        clearTimeout(timer)
        call.signal.removeEventListener('abort', cancel)
        waited()
        this.#waitingCount--
        if (queue.delete(start) && queue.size === 0) this.#queues.delete(agent)
      }
      const start = (): void => {
        leave()
        this.#count(agent, 1)
        resolve()
      }
      const refuse = (reason: unknown): void => {
        leave()
        reject(reason)
      }
      const cancel = (): void => refuse(call.signal.reason)
      const timer = setTimeout(() => refuse(new Busy('The host is overloaded with expensive work.')), LONGEST_WAIT_MS)
      const waited = call.waitFor('its turn among expensive calls')
      call.signal.addEventListener('abort', cancel)
      this.#queues.set(agent, queue.add(start))
      this.#waitingCount++
    })
  }

  #startNext(): void {
    for (const [agent, queue] of this.#queues) {
      if (!this.#hasRoom(agent)) continue
      const [start] = queue
      start?.()
      if (this.#queues.delete(agent)) this.#queues.set(agent, queue)
      return
    }
  }
}
