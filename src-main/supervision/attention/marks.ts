import { z } from 'zod'
import type { Store } from '../../base/store/database'

// An item that comes back sooner is the same trouble, as when a retry is stopped again.
const FORGET_AFTER_MS = 60_000

const markSchema = z.enum(['told', 'dismissed'])
type Mark = z.infer<typeof markSchema>

/** Which items the operator has been told of, or has dismissed. A mark outlasts a restart, but not its item. */
export class Marks {
  readonly #marks = new Map<string, Mark>()
  readonly #goneSince = new Map<string, number>()

  constructor(private readonly store: Store) {
    for (const { key, mark } of store.all(
      z.object({ key: z.string(), mark: markSchema }),
      'SELECT * FROM attention_marks',
    ))
      this.#marks.set(key, mark)
  }

  of(key: string): Mark | undefined {
    return this.#marks.get(key)
  }

  set(keys: readonly string[], mark: Mark): void {
    const changed = keys.filter((key) => this.of(key) !== 'dismissed')
    this.store.transaction(() => {
      for (const key of changed) this.store.run('INSERT OR REPLACE INTO attention_marks VALUES (?, ?)', key, mark)
    })
    for (const key of changed) this.#marks.set(key, mark)
  }

  /** Forgets the marks of items that have been gone for a while. */
  keep(present: ReadonlySet<string>, now: number): void {
    for (const key of this.#marks.keys()) {
      const goneSince = this.#goneSince.get(key) ?? now
      const isOver = now - goneSince >= FORGET_AFTER_MS
      if (isOver || present.has(key)) this.#goneSince.delete(key)
      else this.#goneSince.set(key, goneSince)
      if (!isOver) continue
      this.store.run('DELETE FROM attention_marks WHERE key = ?', key)
      this.#marks.delete(key)
    }
  }
}
