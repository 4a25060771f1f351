import { z } from 'zod'
import type { Store } from '../../base/store/database'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'

const accountSchema = z.object({
  /** A task's, or `day`. */
  id: z.string(),
  /** The operator has granted the budget once more, when this much had been spent. */
  grant: z.object({ at: z.number(), usd: z.number(), tokens: z.number() }).optional(),
  /** A budget has halted the task's agent. */
  halt: z.object({ at: z.number(), by: z.enum(['task', 'day']), why: z.string() }).optional(),
})
export type Account = Readonly<z.infer<typeof accountSchema>>

/** The tasks that a budget has halted or that were granted more: in memory, written through to the store. */
export class BudgetAccounts {
  readonly #all: Mirror<Account>

  constructor(private readonly store: Store) {
    this.#all = new Mirror(store)
    for (const account of store.all(dataRow(accountSchema), 'SELECT data FROM budget_accounts'))
      this.#all.set(account.id, account)
  }

  all(): Account[] {
    return this.#all.values()
  }

  of(id: string): Account {
    return this.#all.get(id) ?? { id }
  }

  change(id: string, change: Partial<Account>): void {
    const account = { ...this.of(id), ...change }
    this.store.run('INSERT OR REPLACE INTO budget_accounts VALUES (?, ?)', id, JSON.stringify(account))
    this.#all.set(id, account)
  }

  forget(id: string): void {
    this.store.run('DELETE FROM budget_accounts WHERE id = ?', id)
    this.#all.delete(id)
  }
}
