import { LRUCache } from 'lru-cache'
import type { Store, Transaction } from './database'

/** Recently used records. A transaction sees its own writes, and they are kept once it has committed. */
export class RowCache<Value extends object> {
  readonly #cached: LRUCache<string, Value>
  #drafts = new WeakMap<Transaction, Map<string, Value>>()

  constructor(
    private readonly store: Store,
    max: number,
  ) {
    this.#cached = new LRUCache({ max })
  }

  get(key: string, load: () => Value): Value {
    const { open } = this.store
    return (open && this.#drafts.get(open)?.get(key)) ?? this.#cached.get(key) ?? this.set(key, load())
  }

  /** Call right after the write to the store. */
  set(key: string, value: Value): Value {
    const { open } = this.store
    if (!open) this.#cached.set(key, value)
    else {
      this.#drafts.set(open, (this.#drafts.get(open) ?? new Map<string, Value>()).set(key, value))
      open.changes.push(() => this.#cached.set(key, value))
    }
    return value
  }

  clear(): void {
    this.#cached.clear()
    this.#drafts = new WeakMap()
  }
}
