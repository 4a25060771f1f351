/** Background work that never runs twice at once. A failure is logged, and the next run tries again. */
export class Upkeep {
  readonly #attempt: () => Promise<void>
  readonly #closing = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #running = Promise.resolve()
  #next: Promise<void> | undefined

  /** `failure` is the sentence for the log. */
  constructor(log: Pick<Console, 'error'>, failure: string, work: (closing: AbortSignal) => unknown) {
    const { signal } = this.#closing
    this.#attempt = async () => {
      try {
        if (!signal.aborted) await work(signal)
      } catch (error) {
        log.error(failure, error)
      }
    }
  }

  get closed(): boolean {
    return this.#closing.signal.aborted
  }

  every(ms: number): this {
    this.#timer = setInterval(() => void this.run(), ms).unref()
    return this
  }

  /** Resolves after a run that began after this call. All who ask meanwhile share that run. */
  run(): Promise<void> {
    return (this.#next ??= this.#running.then(() => {
      this.#next = undefined
      return (this.#running = this.#attempt())
    }))
  }

  /** Aborts the run that is under way, and waits for it. */
  close(): Promise<void> {
    clearInterval(this.#timer)
    this.#closing.abort()
    return this.#running
  }
}
