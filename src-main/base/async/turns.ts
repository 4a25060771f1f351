/** Work with the same key runs one at a time, in order of arrival. A failure does not hold up the next. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>()

  run<T>(key: string, work: () => T | Promise<T>): Promise<T> {
    const result = Promise.resolve(this.#last.get(key)).then(work)
    const leave = (): unknown => this.#last.get(key) === over && this.#last.delete(key)
    const over: Promise<unknown> = result.then(leave, leave)
    this.#last.set(key, over)
    return result
  }

  /** Resolves when the work that has arrived so far is over: the work with this key, or else all work. */
  async idle(key?: string): Promise<void> {
    await (key === undefined ? Promise.all(this.#last.values()) : this.#last.get(key))
  }
}
