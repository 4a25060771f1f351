import type { VerbOf } from '@shared/event-kinds'
import type { Cause } from '@shared/events'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import { type Worktree, worktreeSchema } from './worktree'

export interface WorktreeEvent {
  verb: VerbOf<'worktree'>
  cause: Cause
}

/** Every worktree that is on disk or has left saved edits, by session: in memory, written through to the store. */
export class WorktreeRecords {
  readonly #store: Store
  readonly #events: EventLog
  readonly #bySession = new Map<string, Worktree>()

  constructor(store: Store, events: EventLog) {
    this.#store = store
    this.#events = events
    for (const worktree of store.all(dataRow(worktreeSchema), 'SELECT data FROM worktrees'))
      this.#bySession.set(worktree.session, worktree)
  }

  all(): Worktree[] {
    return [...this.#bySession.values()]
  }

  present(): Worktree[] {
    return this.all().filter((worktree) => worktree.state === 'present')
  }

  get(session: string): Worktree | undefined {
    return this.#bySession.get(session)
  }

  /** Stores a new one, or a change to one. With `event`, that is appended as `worktree.VERB`. */
  save(worktree: Worktree, change: Partial<Worktree>, event?: WorktreeEvent): void {
    const next = { ...worktree, ...change, changedAt: Date.now() }
    this.#store.transaction(() => {
      this.#store.run('INSERT OR REPLACE INTO worktrees VALUES (?, ?)', next.session, JSON.stringify(next))
      if (event) this.announce(next, event.verb, event.cause)
    })
    if (!this.#bySession.has(next.session)) this.#store.onRollback(() => this.#bySession.delete(next.session))
    this.#bySession.set(next.session, this.#store.assign(worktree, next))
  }

  forget(worktree: Worktree): void {
    this.#store.run('DELETE FROM worktrees WHERE session = ?', worktree.session)
    this.#bySession.delete(worktree.session)
  }

  announce({ session, agent, path }: Worktree, verb: VerbOf<'worktree'>, cause: Cause): void {
    this.#events.append(cause, `worktree.${verb}`, { session, agent, path })
  }
}
