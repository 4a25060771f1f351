import { checkHealthSchema } from '@shared/checks'
import { BY_HOST } from '@shared/events'
import { z } from 'zod'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'
import { branchOf } from '../../coordination/targets'

// Beyond this, the branch that was checked longest ago is forgotten.
const MAX_BRANCHES = 1000

const standingSchema = checkHealthSchema.extend({
  /** While it fails: the cause lies after `good`, and no later than `bad`. */
  good: z.string().nullable(),
  bad: z.string(),
  /** The check has passed at `good`. Otherwise `good` is only where the first land started. */
  proven: z.boolean(),
})
export type Standing = z.infer<typeof standingSchema>

const branchSchema = z.object({
  project: z.string(),
  ref: z.string(),
  /** The head that was last checked. Before any check, it is the head that the first land started from. */
  head: z.string().nullable(),
  checks: z.array(standingSchema),
})
export type Branch = Readonly<z.infer<typeof branchSchema>>

export function isRed({ checks }: Branch): boolean {
  return checks.some((check) => !check.passed)
}

/** What is known of each branch's checks, in memory and written through. */
export class HealthRecords {
  readonly #branches: Mirror<Branch>

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {
    this.#branches = new Mirror(store)
    for (const branch of store.all(dataRow(branchSchema), 'SELECT data FROM branch_health ORDER BY rowid'))
      this.#branches.set(keyOf(branch), branch)
  }

  all(): Branch[] {
    return this.#branches.values()
  }

  find(project: string, ref: string): Branch | undefined {
    return this.#branches.get(keyOf({ project, ref }))
  }

  /** The same branch as it is now. */
  current(branch: Branch): Branch {
    return this.find(branch.project, branch.ref) ?? branch
  }

  save(known: Branch, change: Partial<Branch> = {}): Branch {
    const branch = this.current(known)
    const next = { ...branch, ...change }
    const { project, ref } = next
    const verb = isRed(next) === isRed(branch) ? 'checked' : isRed(next) ? 'turned_red' : 'turned_green'
    const failing = next.checks.filter((check) => !check.passed).map((check) => check.name)
    this.store.transaction(() => {
      this.store.run('INSERT OR REPLACE INTO branch_health VALUES (?, ?, ?)', project, ref, JSON.stringify(next))
      this.events.append(BY_HOST, `branch.${verb}`, { project, ref: branchOf(ref), failing })
    })
    this.#branches.delete(keyOf(branch))
    this.#branches.set(keyOf(branch), next)
    for (const old of this.all().slice(0, -MAX_BRANCHES)) this.forget(old)
    return next
  }

  forget(branch: Branch): void {
    const { project, ref } = branch
    this.store.transaction(() => {
      this.store.run('DELETE FROM branch_health WHERE project = ? AND ref = ?', project, ref)
      this.events.append(BY_HOST, 'branch.forgotten', { project, ref: branchOf(ref) })
    })
    this.#branches.delete(keyOf(branch))
  }
}

export function keyOf({ project, ref }: Pick<Branch, 'project' | 'ref'>): string {
  return `${ref} ${project}`
}
