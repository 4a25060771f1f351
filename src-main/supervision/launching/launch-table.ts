import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { type Cause, HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { type TerminalFrame, terminalFrameSchema } from '@shared/terminals'
import { Mirror } from '../../base/store/mirror'
import { titleOf } from '../../coordination/sessions/session'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow, jsonColumn } from '../../base/store/json-column'
import { type Launch, launchSchema, type Order } from './launch'

const DEFAULT_AT_ONCE = 4
// Each keeps its last screen. An automation keeps its own history, and must not crowd out the operator's launches.
const KEPT_EXITED = { queue: 100, own_terminal: 20, automation: 20 }

/** Tells a launch's task of it. It runs in the transaction that gives the launch a new state. */
type Enlist = (launch: Launch, cause: Cause) => void

/** Every launch that is queued, running or lately exited. All are in memory, written through to the store. */
export class LaunchTable {
  readonly #store: Store
  readonly #events: EventLog
  readonly #enlist: Enlist
  readonly #all: Mirror<Launch>

  constructor(store: Store, events: EventLog, enlist: Enlist) {
    this.#enlist = enlist
    this.#store = store
    this.#events = events
    this.#all = new Mirror(store)
    for (const launch of store.all(dataRow(launchSchema), 'SELECT data FROM launches ORDER BY rowid'))
      this.#all.set(launch.launch, launch)
  }

  /** Oldest first. */
  list(): Launch[] {
    return this.#all.values()
  }

  find(id: string): Launch | undefined {
    return this.#all.get(id)
  }

  get(id: string): Launch {
    const launch = this.#all.get(id)
    if (launch) return launch
    throw new Failure('unknown_launch', `There is no launch "${id}".`)
  }

  /** All or none. */
  add(orders: ReadonlyMap<string, Order>, cause: Cause): void {
    const queued = { state: 'queued', evidence: 'Waits for its turn', at: Date.now() } as const
    const launches = [...orders].map(([launch, order]) => {
      return { ...order, ...queued, launch, title: titleOf(order.task), task_id: order.task_id ?? newId('task') }
    })
    this.#store.transaction(() => launches.forEach((launch) => this.#save(launch, cause)))
  }

  change(id: string, change: Partial<Launch>, cause: Cause = { actor: HOST }): void {
    const before = this.get(id)
    const after = { ...before, ...change }
    // The program has moved on whether or not that can be stored, so memory follows first.
    this.#all.set(id, after)
    this.#store.transaction(() => this.#save(after, after.state === before.state ? undefined : cause))
  }

  /** Fresher evidence for the same state and need is not worth a write. */
  observe(id: string, seen: Pick<Launch, 'state' | 'evidence' | 'at' | 'need'>): void {
    const before = this.get(id)
    const { need } = seen
    if (seen.state !== before.state) this.change(id, { ...seen, need })
    else if (need !== before.need) this.report(id, { ...seen, need })
    else this.#all.set(id, { ...before, ...seen })
  }

  /** Stores news of a launch whose state stays as it is, and tells the window. */
  report(id: string, change: Partial<Launch>): void {
    const before = this.get(id)
    if (isDeepStrictEqual({ ...before, ...change }, before)) return
    this.change(id, change)
    this.#events.append({ actor: HOST }, 'launch.reported', { launch: id })
  }

  finish(id: string, verdict: Partial<Launch>, screen?: TerminalFrame, cause?: Cause): void {
    const { origin } = this.get(id)
    const exited = this.list().filter(
      (other) => other.state === 'exited' && other.origin === origin && !other.resumable,
    )
    const surplus = exited.toSorted((a, b) => b.at - a.at).slice(KEPT_EXITED[origin] - 1)
    this.change(
      id,
      {
        need: undefined,
        ...verdict,
        state: 'exited',
        resumption: undefined,
        unsent: this.get(id).resumption?.text,
        at: Date.now(),
        files: undefined,
        has_screen: screen !== undefined,
      },
      cause,
    )
    if (screen) this.#store.run('UPDATE launches SET screen = ? WHERE id = ?', JSON.stringify(screen), id)
    for (const { launch } of surplus) this.#remove(launch)
  }

  dismiss(ids: readonly string[], cause: Cause): void {
    const exited = ids.filter((id) => this.#all.get(id)?.state === 'exited')
    this.#store.transaction(() => {
      for (const id of exited) this.#remove(id)
      this.#events.append(cause, 'launch.dismissed', { launches: exited })
    })
  }

  lastScreen(id: string): TerminalFrame | undefined {
    const row = z.object({ screen: jsonColumn(terminalFrameSchema) })
    return this.#store.get(row, 'SELECT screen FROM launches WHERE id = ? AND screen IS NOT NULL', id)?.screen
  }

  atOnce(): number {
    const row = this.#store.get(z.object({ at_once: z.number() }), 'SELECT at_once FROM launch_limit')
    return row?.at_once ?? DEFAULT_AT_ONCE
  }

  setAtOnce(count: number, cause: Cause): void {
    this.#store.transaction(() => {
      this.#store.run('DELETE FROM launch_limit')
      this.#store.run('INSERT INTO launch_limit (at_once) VALUES (?)', count)
      this.#events.append(cause, 'launch.limited', { at_once: count })
    })
  }

  /** With a cause, its state is new. */
  #save(saved: Launch, cause: Cause | undefined): void {
    const { launch, state, launcher, agent, title, outcome } = saved
    const sql = 'INSERT INTO launches (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data'
    this.#store.run(sql, launch, JSON.stringify(saved))
    this.#all.set(launch, saved)
    if (!cause) return
    this.#enlist(saved, cause)
    this.#events.append(cause, `launch.${state}`, { launch, launcher, agent, title, outcome })
  }

  #remove(id: string): void {
    this.#store.run('DELETE FROM launches WHERE id = ?', id)
    this.#all.delete(id)
  }
}
