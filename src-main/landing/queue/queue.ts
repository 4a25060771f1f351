import { type Cause, HOST } from '@shared/events'
import { Signal } from '@shared/signal'
import { deferred } from '../../base/async/waits'
import { type Changeset, laneKey, partsToLand } from '../changesets/changeset'
import type { Changesets } from '../changesets/changesets'

// Larger batches gain little, and each step of one holds up the host for longer.
const MAX_BATCH = 512
// Beyond this, a batch takes only half of what waits, so that git works on one half while the host serves the other.
// Behind gates it takes all, since each half would wait for a run of its own.
const FULL_BATCH = 128

/** One pass of a changeset through the queue. */
export class Ticket {
  readonly #end = deferred()
  readonly id: string
  readonly lanes: readonly string[]
  readonly projects: readonly string[]
  /** Resolves when this pass has an outcome, or the changeset was taken out of the queue. */
  readonly finished = this.#end.promise
  /** From `checking` on, only a land can still stop the changeset. While `publishing`, nothing can take it out. */
  stage: 'queued' | 'checking' | 'publishing' | 'over' = 'queued'

  constructor(
    private readonly changesets: Changesets,
    changeset: Changeset,
    readonly cause: Cause,
  ) {
    this.id = changeset.id
    this.lanes = partsToLand(changeset).map(laneKey)
    this.projects = changeset.parts.map(({ project }) => project)
  }

  /** The record as it is now. */
  get changeset(): Changeset {
    return this.changesets.get(this.id)
  }

  /** Once this is false, a batch must leave the changeset alone. */
  get isLive(): boolean {
    return this.stage !== 'over' && this.changesets.findOpen(this.id) !== undefined
  }

  finish(): void {
    this.stage = 'over'
    this.#end.resolve()
  }
}

/** Moves a batch through landing. It never throws, and gives back the tickets that belong in the next batch. */
type BatchRunner = (tickets: readonly Ticket[]) => Promise<Ticket[]>

/** Takes what waits for a branch as one batch, with no deliberate delay. Branches do not wait for each other. */
export class LandingQueue {
  readonly submitted = new Signal<Ticket>()
  readonly #tickets = new Map<string, Ticket>()
  readonly #busyLanes = new Set<string>()
  readonly #batches = new Set<Promise<void>>()
  readonly #publishes = new Map<string, Promise<unknown>>()
  #waiting: Ticket[] = []
  #scheduled = false
  #closed = false

  constructor(
    private readonly changesets: Changesets,
    private readonly run: BatchRunner,
    private readonly isGated: (ticket: Ticket) => boolean,
  ) {}

  ticketOf(id: string): Ticket | undefined {
    const ticket = this.#tickets.get(id)
    return ticket?.stage === 'over' ? undefined : ticket
  }

  tickets(): Ticket[] {
    return [...this.#tickets.values()].filter((ticket) => ticket.isLive)
  }

  /** Does nothing for a closed changeset, and one that is in the queue keeps its place. The default cause is the host. */
  submit(id: string, cause?: Cause): void {
    const changeset = this.changesets.findOpen(id)
    if (!changeset || this.ticketOf(id)) return
    const ticket = new Ticket(this.changesets, changeset, cause ?? { actor: HOST, call: changeset.call })
    this.#tickets.set(id, ticket)
    void ticket.finished.then(() => this.#tickets.get(id) === ticket && this.#tickets.delete(id))
    this.#waiting.push(ticket)
    this.#schedule()
    this.submitted.emit(ticket)
  }

  /** Runs `publish`, and makes decisions about these changesets wait for it. */
  whilePublishing<T>(tickets: readonly Ticket[], publish: () => Promise<T>): Promise<T> {
    const stages = new Map(tickets.map((ticket) => [ticket, ticket.stage]))
    for (const ticket of tickets) ticket.stage = 'publishing'
    const publishing = publish().finally(() => {
      for (const [ticket, stage] of stages) if (ticket.stage === 'publishing') ticket.stage = stage
      for (const { id } of tickets) this.#publishes.delete(id)
    })
    const over = Promise.allSettled([publishing])
    for (const { id } of tickets) this.#publishes.set(id, over)
    return publishing
  }

  /** Runs `decide` at a moment when the changeset's branch is not being moved. It may have landed by then. */
  async whenStill<T>(id: string, decide: () => T): Promise<T> {
    while (this.#publishes.has(id)) await this.#publishes.get(id)
    return decide()
  }

  /** Lets the running batches end. What still waits is stored, and the next host goes on with it. */
  async close(): Promise<void> {
    this.#closed = true
    await Promise.all(this.#batches)
  }

  #schedule(): void {
    if (this.#scheduled) return
    this.#scheduled = true
    setImmediate(() => {
      this.#scheduled = false
      this.#startBatches()
    })
  }

  #startBatches(): void {
    if (!this.#closed) for (const batch of this.#takeBatches()) this.#start(batch)
  }

  /** A changeset in several projects joins their lanes into one batch, and keeps its place in each. */
  #takeBatches(): Set<Ticket[]> {
    const half = Math.max(FULL_BATCH, this.#waiting.length / 2)
    const isFull = ({ length }: Ticket[], next: Ticket): boolean =>
      length >= MAX_BATCH || (length >= half && !this.isGated(next))
    const blocked = new Set(this.#busyLanes)
    const batchOf = new Map<string, Ticket[]>()
    this.#waiting = this.#waiting.filter((ticket) => {
      if (ticket.stage === 'over') return false
      const [batch = [], ...others] = new Set(
        ticket.lanes.map((lane) => batchOf.get(lane)).filter((one) => one !== undefined),
      )
      if (ticket.lanes.some((lane) => blocked.has(lane)) || isFull(batch, ticket)) {
        for (const lane of ticket.lanes) blocked.add(lane)
        return true
      }
      const joining = [...others.flat(), ticket]
      batch.push(...joining)
      for (const { lanes } of joining) for (const lane of lanes) batchOf.set(lane, batch)
      return false
    })
    return new Set(batchOf.values())
  }

  #start(batch: Ticket[]): void {
    const lanes = new Set(batch.flatMap((ticket) => ticket.lanes))
    for (const lane of lanes) this.#busyLanes.add(lane)
    const running = this.run(batch).then((postponed) => {
      for (const lane of lanes) this.#busyLanes.delete(lane)
      this.#batches.delete(running)
      this.#waiting = [...postponed, ...this.#waiting]
      // The next batch goes ahead of the requests that have come meanwhile, unless this one got nowhere.
      if (postponed.length < batch.length) this.#startBatches()
      else this.#schedule()
    })
    this.#batches.add(running)
  }
}
