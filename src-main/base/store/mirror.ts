import type { Store, Transaction } from './database'

interface MirrorOptions<Value> {
  /** What `inGroup` finds a record by, such as its agent. It must never change. */
  groupOf?: (value: Value) => string
  /** Keeps an index in step with what is committed. It must not write, nor read other mirrors. */
  onApplied?: (after: Value | undefined, before: Value | undefined) => void
}

/**
 * Stored records in memory, by key and in the order of their arrival. Call `set` or `delete` right after the write to
 * the store. A transaction sees its own changes, and they reach memory when it commits, so nothing is ever undone.
 */
export class Mirror<Value> {
  readonly #committed = new Map<string, Value>()
  readonly #groups = new Map<string, Map<string, Value>>()
  /** `undefined` stands for a deleted record. */
  readonly #drafts = new WeakMap<Transaction, Map<string, Value | undefined>>()

  constructor(
    private readonly store: Store,
    private readonly options: MirrorOptions<Value> = {},
  ) {}

  get(key: string): Value | undefined {
    const draft = this.#draft()
    return draft?.has(key) ? draft.get(key) : this.#committed.get(key)
  }

  values(): Value[] {
    return this.#withDraft(this.#committed, () => true)
  }

  inGroup(group: string): Value[] {
    return this.#withDraft(this.#groups.get(group), (value) => this.options.groupOf?.(value) === group)
  }

  delete(key: string): void {
    this.set(key, undefined)
  }

  set(key: string, value: Value | undefined): void {
    const { open } = this.store
    if (!open) return this.#apply(key, value)
    this.#drafts.set(open, (this.#draft() ?? new Map<string, Value | undefined>()).set(key, value))
    open.changes.push(() => this.#apply(key, value))
  }

  #draft(): Map<string, Value | undefined> | undefined {
    const { open } = this.store
    return open && this.#drafts.get(open)
  }

  #withDraft(committed: Map<string, Value> | undefined, belongs: (value: Value) => boolean): Value[] {
    const draft = this.#draft()
    if (!draft) return [...(committed?.values() ?? [])]
    const merged = new Map(committed)
    for (const [key, value] of draft) {
      if (value === undefined) merged.delete(key)
      else if (belongs(value)) merged.set(key, value)
    }
    return [...merged.values()]
  }

  #apply(key: string, after: Value | undefined): void {
    const before = this.#committed.get(key)
    const either = after ?? before
    if (either === undefined) return
    place(this.#committed, key, after)
    const group = this.options.groupOf?.(either)
    if (group !== undefined) {
      const members = place(this.#groups.get(group) ?? new Map<string, Value>(), key, after)
      place(this.#groups, group, members.size > 0 ? members : undefined)
    }
    this.options.onApplied?.(after, before)
  }
}

function place<Value>(map: Map<string, Value>, key: string, value: Value | undefined): Map<string, Value> {
  if (value === undefined) map.delete(key)
  else map.set(key, value)
  return map
}
