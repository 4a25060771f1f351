import { setTimeout as rest } from 'node:timers/promises'

// With the watcher's own delay, an edit still shows within a second.
const REST_MS = 250

/** Runs a look whenever one is asked for: one at a time, with a rest after each. */
export class Looks {
  readonly #look: () => Promise<void>
  readonly #onError: (error: unknown) => void
  #current: Promise<void> = Promise.resolve()
  #wanted = false
  #running = false
  #closed = false

  constructor(look: () => Promise<void>, onError: (error: unknown) => void) {
    this.#look = look
    this.#onError = onError
  }

  get closed(): boolean {
    return this.#closed
  }

  ask(): void {
    this.#wanted = true
    if (!this.#running) void this.#run()
  }

  close(): Promise<void> {
    this.#closed = true
    return this.#current
  }

  async #run(): Promise<void> {
    this.#running = true
    while (this.#wanted && !this.#closed) {
      this.#wanted = false
      await (this.#current = this.#look().catch(this.#onError))
      await rest(REST_MS, undefined, { ref: false })
    }
    this.#running = false
  }
}
