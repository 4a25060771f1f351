export interface PoolRequest {
  agent: string
  signal: AbortSignal
  /** Called if no place is free at once. The function that it returns is called when the wait is over. */
  onWait?: () => () => void
}

/** Bounds how much runs at once. A place that comes free goes to the waiting agent that has the fewest. */
export class FairPool {
  readonly #size: number
  readonly #share: number
  readonly #running = new Map<string, number>()
  // An agent goes to the back when it is served, so that agents with equal counts take turns.
  readonly #waiting = new Map<string, Set<() => void>>()
  #taken = 0

  /** One agent has at most `share` of the `size` places, so its long commands cannot keep all others out. */
  constructor(size: number, share = size) {
    this.#size = size
    this.#share = share
  }

  async run<T>(request: PoolRequest, work: () => Promise<T>): Promise<T> {
    await this.#take(request)
    try {
      return await work()
    } finally {
      this.#count(request.agent, -1)
      this.#serveNext()
    }
  }

  #take({ agent, signal, onWait }: PoolRequest): Promise<void> | void {
    signal.throwIfAborted()
    if (this.#taken < this.#size && this.#runningOf(agent) < this.#share) return this.#count(agent, 1)
    const line = this.#waiting.get(agent) ?? new Set()
    this.#waiting.set(agent, line)
    const waited = onWait?.()
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        signal.removeEventListener('abort', leave)
        line.delete(leave)
        if (line.size === 0) this.#waiting.delete(agent)
        waited?.()
        if (signal.aborted) return reject(signal.reason)
        this.#count(agent, 1)
        resolve()
      }
      signal.addEventListener('abort', leave)
      line.add(leave)
    })
  }

  #serveNext(): void {
    let next: [agent: string, line: Set<() => void>] | undefined
    let fewest = this.#share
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
