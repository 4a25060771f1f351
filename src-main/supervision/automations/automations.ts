import type { AutomationFields } from '@shared/automations'
import type { VerbOf } from '@shared/event-kinds'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { Mirror } from '../../base/store/mirror'
import { launcherNamed } from '../launching/launchers'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import type { Settings } from '../../base/workspace/settings'
import { type Automation, automationSchema, created, paused, resumed, updated, viewOf } from './lifecycle'

// More than anybody can look after, and few enough to list in one answer.
const MAX_AUTOMATIONS = 200

/** The workspace's automations. All are in memory, written through to the store. */
export class Automations {
  readonly changed = new Signal()
  readonly #store: Store
  readonly #events: EventLog
  readonly #settings: Settings
  readonly #all: Mirror<Automation>

  constructor(parts: { store: Store; events: EventLog; settings: Settings }) {
    this.#store = parts.store
    this.#events = parts.events
    this.#settings = parts.settings
    this.#all = new Mirror(parts.store)
    for (const automation of this.#store.all(dataRow(automationSchema), 'SELECT data FROM automations ORDER BY rowid'))
      this.#all.set(automation.id, automation)
  }

  get enabled(): boolean {
    return this.#settings.current().automations
  }

  requireEnabled(): void {
    if (this.enabled) return
    const hint = 'Put "automations: true" in swarmdeck.yaml, then run "swarmdeck trust".'
    throw new Failure('automations_off', 'Automations are off in this workspace.', { hint })
  }

  list(): Automation[] {
    return this.#all.values()
  }

  find(id: string): Automation | undefined {
    return this.#all.get(id)
  }

  get(id: string): Automation {
    const automation = this.find(id)
    if (automation) return automation
    throw new Failure('unknown_automation', `There is no automation ${JSON.stringify(id)} in this workspace.`)
  }

  /** Whether runs will, or after a resume would, work under this task key. */
  binds(taskKey: string): boolean {
    return this.list().some(
      ({ targetTaskId, status }) => targetTaskId === taskKey.trim() && (status === 'active' || status === 'paused'),
    )
  }

  create(fields: AutomationFields, cause: Cause): Automation {
    this.requireEnabled()
    if (this.list().length >= MAX_AUTOMATIONS) {
      const hint = 'Delete some that have completed.'
      throw new Failure('too_many_automations', `A workspace has at most ${MAX_AUTOMATIONS} automations.`, { hint })
    }
    launcherNamed(fields.launcher, this.#settings.current())
    return this.save(created(fields, cause.actor, Date.now()), 'automation.created', cause)
  }

  update(id: string, fields: Partial<AutomationFields>, cause: Cause): Automation {
    this.requireEnabled()
    const before = this.get(id)
    if (fields.launcher !== undefined) launcherNamed(fields.launcher, this.#settings.current())
    return this.save(updated(before, fields, Date.now()), 'automation.updated', cause)
  }

  /** False if it is unknown or not active. */
  pause(id: string, cause: Cause): boolean {
    const automation = this.find(id)
    if (automation?.status !== 'active') return false
    this.save(paused(automation, cause.actor === id ? 'its own run' : cause.actor), 'automation.paused', cause)
    return true
  }

  resume(id: string, cause: Cause): Automation {
    this.requireEnabled()
    const automation = this.get(id)
    if (automation.status === 'active') return automation
    return this.save(resumed(automation, Date.now()), 'automation.resumed', cause)
  }

  /** `alongside` joins the transaction. */
  remove(id: string, cause: Cause, alongside: () => void): void {
    const { title } = viewOf(this.get(id))
    this.#store.transaction(() => {
      alongside()
      this.#store.run('DELETE FROM automations WHERE id = ?', id)
      this.#events.append(cause, 'automation.deleted', { automation: id, title })
    })
    this.#all.delete(id)
    this.changed.emit()
  }

  /** `alongside` joins the transaction. */
  save(
    automation: Automation,
    kind: `automation.${VerbOf<'automation'>}`,
    cause: Cause,
    alongside?: () => void,
  ): Automation {
    const { id, status, lastRunStatus } = automation
    this.#store.durably(() => {
      alongside?.()
      const sql = 'INSERT INTO automations (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data'
      this.#store.run(sql, id, JSON.stringify(automation))
      const { title } = viewOf(automation)
      this.#events.append(cause, kind, { automation: id, title, status, run_status: lastRunStatus })
    })
    this.#all.set(id, automation)
    this.changed.emit()
    return automation
  }
}
