/** What was read from the disk a moment ago, so that a burst of work reads it once. */
export class Moment<Value> {
  readonly #known = new Map<string, Value>()

  /** `untilOver` schedules the forgetting. */
  private constructor(private readonly untilOver: (forget: () => void) => void) {}

  /** Lasts until the event loop goes on to its next event, so nothing that the host has heard of is newer. */
  static ofOneEvent<Value>(): Moment<Value> {
    return new Moment((forget) => process.nextTick(forget))
  }

  /** Lasts for one turn of the event loop, which serves many requests when the host is busy. */
  static ofOneTurn<Value>(): Moment<Value> {
    return new Moment((forget) => setImmediate(forget))
  }

  get(key: string, read: () => Value): Value {
    const known = this.#known.get(key)
    if (known !== undefined) return known
    const value = read()
    if (this.#known.size === 0) this.untilOver(() => this.#known.clear())
    this.#known.set(key, value)
    return value
  }
}
