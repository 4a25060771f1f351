import { deferred } from '../base/async/waits'
import type { Log } from '../base/process/log'

/** What has been opened so far, to be closed in the reverse order. A step that fails does not keep the others from running. */
export class Teardown {
  readonly #steps: (() => unknown)[] = []
  readonly #begun = deferred()
  readonly done = this.#begun.promise.then(() => this.#runSteps())

  constructor(private readonly log: Log) {}

  add(step: () => unknown): void {
    this.#steps.push(step)
  }

  run(): Promise<void> {
    this.#begun.resolve()
    return this.done
  }

  async #runSteps(): Promise<void> {
    for (const step of this.#steps.toReversed()) {
      try {
        await step()
      } catch (error) {
        this.log.error('A step of the shutdown failed.', error)
      }
    }
  }
}
