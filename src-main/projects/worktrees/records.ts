import type { VerbOf } from '@shared/event-kinds'
import type { Cause } from '@shared/events'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'
import { leasePorts } from './ports'
import { isOnDisk, type Tree, type Worktree, worktreeSchema } from './worktree'

export interface WorktreeEvent {
  verb: VerbOf<'worktree'>
  cause: Cause
}

/** Every worktree that is on disk or has left saved edits, by session: in memory, written through to the store. */
export class WorktreeRecords {
  readonly #bySession: Mirror<Worktree>

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {
    this.#bySession = new Mirror(store)
    for (const worktree of store.all(dataRow(worktreeSchema), 'SELECT data FROM worktrees'))
      this.#bySession.set(worktree.session, worktree)
  }

  all(): Worktree[] {
    return this.#bySession.values()
  }

  present(): Worktree[] {
    return this.all().filter((worktree) => worktree.state === 'present')
  }

  /** The worktree that is in a folder now, whichever session has it. */
  at(path: string): Worktree | undefined {
    return this.present().find((worktree) => worktree.path === path)
  }

  get(session: string): Worktree | undefined {
    return this.#bySession.get(session)
  }

  /** The same worktree as it is now. If its record has gone, it counts as left. */
  current(worktree: Worktree): Worktree {
    return this.#stored(worktree) ?? { ...worktree, state: 'left' }
  }

  /** Stores a worktree in place of any that its session had. `event` is appended as `worktree.VERB`. */
  put(worktree: Worktree, event?: WorktreeEvent): void {
    const next = { ...worktree, changedAt: Date.now() }
    this.store.transaction(() => {
      this.store.run('INSERT OR REPLACE INTO worktrees VALUES (?, ?)', next.session, JSON.stringify(next))
      this.#bySession.set(next.session, next)
      if (event) this.announce(next, event.verb, event.cause)
    })
  }

  /** Changes the record as it is now, however old `worktree` is. */
  update(worktree: Worktree, change: (current: Worktree) => Partial<Worktree>, event?: WorktreeEvent): void {
    const current = this.#stored(worktree)
    if (current) this.put({ ...current, ...change(current) }, event)
  }

  updateTree(worktree: Worktree, { project }: Tree, change: (current: Tree) => Partial<Tree>): void {
    this.update(worktree, ({ trees }) => ({
      trees: trees.map((tree) => (tree.project === project ? { ...tree, ...change(tree) } : tree)),
    }))
  }

  /** The first release gave worktrees no ports. */
  async leaseMissingPorts(): Promise<void> {
    for (const worktree of this.present().filter(({ port, trees }) => !port && trees.every(isOnDisk))) {
      const port = await leasePorts(worktree.path)
      this.update(worktree, () => ({ port }))
    }
  }

  forget(worktree: Worktree): void {
    this.store.run('DELETE FROM worktrees WHERE session = ?', worktree.session)
    this.#bySession.delete(worktree.session)
  }

  announce({ session, agent, path }: Worktree, verb: VerbOf<'worktree'>, cause: Cause): void {
    this.events.append(cause, `worktree.${verb}`, { session, agent, path })
  }

  #stored({ session, path }: Worktree): Worktree | undefined {
    const stored = this.#bySession.get(session)
    return stored?.path === path ? stored : undefined
  }
}
