import type { ErrorInfo } from '@shared/failure'
import { Failure } from '@shared/failure'
import { FairPool, type Wait } from '../../base/async/fair-pool'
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
  readonly #pool = new FairPool(RUNNING, RUNNING_PER_AGENT)

  run<T>(agent: string, call: Call, work: () => T | Promise<T>): Promise<T> {
    return this.#pool.run({ agent, signal: call.signal, onWait: (wait) => beginWait(call, wait) }, work)
  }
}

function beginWait(call: Call, wait: Wait): () => void {
  if (wait.own >= WAITING_PER_AGENT) throw new Busy(`You already have ${wait.own} expensive calls waiting.`)
  if (wait.all >= WAITING) throw new Busy('The host has too much expensive work waiting.')
  const timer = setTimeout(() => wait.refuse(new Busy('The host is overloaded with expensive work.')), LONGEST_WAIT_MS)
  const waited = call.waitFor('its turn among expensive calls')
  return () => {
    clearTimeout(timer)
    waited()
  }
}
