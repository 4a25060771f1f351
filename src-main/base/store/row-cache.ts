import { LRUCache } from 'lru-cache'
import type { Store } from './database'

/** Recently used records. Only committed ones are kept, so a transaction reads its own writes from the store. */
export class RowCache<Value extends object> {
  readonly #cached: LRUCache<string, Value>

  constructor(
    private readonly store: Store,
    max: number,
  ) {
    this.#cached = new LRUCache({ max })
  }

  get(key: string, load: () => Value): Value {
    return this.#cached.get(key) ?? this.set(key, load())
  }

  /** Call right after the write to the store. */
  set(key: string, value: Value): Value {
    const { open } = this.store
    this.#cached.set(key, open ? undefined : value)
    open?.changes.push(() => this.#cached.set(key, value))
    return value
  }

  clear(): void {
    this.#cached.clear()
  }
}
