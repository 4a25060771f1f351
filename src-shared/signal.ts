/** Tells listeners that something changed. It only wakes them up: nothing may depend on one being heard. */
export class Signal<T = void> {
  readonly #listeners = new Set<(value: T) => void>()

  /** Returns the function that stops listening. */
  listen(listener: (value: T) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Resolves at the next change, or as soon as `until` is aborted. */
  next(until: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const finish = (): void => {
        stop()
        until.removeEventListener('abort', finish)
        resolve()
      }
      const stop = this.listen(finish)
      if (until.aborted) finish()
      else until.addEventListener('abort', finish)
    })
  }

  emit(value: T): void {
    for (const listener of this.#listeners) listener(value)
  }
}
