const NONE: ReadonlySet<never> = new Set()

/** A map to sets, which drops a set when it becomes empty. */
export class SetMap<Key, Value> {
  readonly #sets = new Map<Key, Set<Value>>()

  get size(): number {
    return this.#sets.size
  }

  get(key: Key): ReadonlySet<Value> {
    return this.#sets.get(key) ?? NONE
  }

  add(key: Key, value: Value): void {
    if (!this.#sets.get(key)?.add(value)) this.#sets.set(key, new Set([value]))
  }

  delete(key: Key, value: Value): void {
    const set = this.#sets.get(key)
    if (set?.delete(value) && set.size === 0) this.#sets.delete(key)
  }
}
