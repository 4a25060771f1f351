/** A wait that is about to begin. To refuse it at once, throw. */
export interface Wait {
  /** How many requests wait already: of this agent, and in all. */
  own: number
  all: number
  /** Ends the wait later, with an error. */
  refuse(reason: unknown): void
}

export interface PoolRequest {
  agent: string
  signal: AbortSignal
  /** Called if no place is free at once. The function that it returns is called when the wait is over. */
  onWait?: (wait: Wait) => () => void
}

/** Bounds how much runs at once. A place that comes free goes to the waiting agent that has the fewest. */
export class FairPool {
  readonly #running = new Map<string, number>()
  // An agent goes to the back when it is served, so that agents with equal counts take turns.
  readonly #waiting = new Map<string, Set<() => void>>()
  #taken = 0

  /** One agent has at most `share` of the `size` places, so its long commands cannot keep all others out. */
  constructor(
    private readonly size: number,
    private readonly share = size,
  ) {}

  async run<T>(request: PoolRequest, work: () => T | Promise<T>): Promise<T> {
    const waiting = this.#take(request)
    if (waiting) await waiting
    try {
      return await work()
    } finally {
      this.#count(request.agent, -1)
      this.#serveNext()
    }
  }

  #take({ agent, signal, onWait }: PoolRequest): Promise<void> | void {
    signal.throwIfAborted()
    if (this.#taken < this.size && this.#runningOf(agent) < this.share) return this.#count(agent, 1)
    const line = this.#waiting.get(agent) ?? new Set()
    const all = [...this.#waiting.values()].reduce((sum, one) => sum + one.size, 0)
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        signal.removeEventListener('abort', cancel)
        if (line.delete(admit) && line.size === 0) this.#waiting.delete(agent)
        waited?.()
      }
      const admit = (): void => {
        leave()
        resolve(this.#count(agent, 1))
      }
      const refuse = (reason: unknown): void => {
        leave()
        reject(reason)
      }
      const cancel = (): void => refuse(signal.reason)
      const waited = onWait?.({ own: line.size, all, refuse })
      signal.addEventListener('abort', cancel)
      this.#waiting.set(agent, line.add(admit))
    })
  }

  #serveNext(): void {
    let next: [agent: string, line: Set<() => void>] | undefined
    let fewest = this.share
    for (const entry of this.#waiting) {
      const running = this.#runningOf(entry[0])
      if (running < fewest) [next, fewest] = [entry, running]
      if (fewest === 0) break
    }
    if (!next) return
    const [agent, line] = next
    this.#waiting.delete(agent)
    this.#waiting.set(agent, line)
    const [admit] = line
    admit?.()
  }

  #runningOf(agent: string): number {
    return this.#running.get(agent) ?? 0
  }

  #count(agent: string, change: 1 | -1): void {
    const running = this.#runningOf(agent) + change
    this.#taken += change
    if (running === 0) this.#running.delete(agent)
    else this.#running.set(agent, running)
  }
}
