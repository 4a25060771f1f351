import type { Cause } from '@shared/events'
import { Signal } from '@shared/signal'
import type { Changeset } from '../changesets/changeset'
import { Ticket } from './ticket'

// Larger batches gain little, and each step of one holds up the host for longer.
const MAX_BATCH = 512

/** Moves a batch through landing. It never throws, and gives back the tickets that belong in the next batch. */
export type BatchRunner = (tickets: readonly Ticket[]) => Promise<Ticket[]>

/** Takes all that waits for a branch as one batch, with no deliberate delay. Branches do not wait for each other. */
export class LandingQueue {
  readonly submitted = new Signal<Ticket>()
  readonly #run: BatchRunner
  readonly #tickets = new Map<Changeset, Ticket>()
  readonly #busyLanes = new Set<string>()
  readonly #batches = new Set<Promise<void>>()
  #waiting: Ticket[] = []
  #scheduled = false
  #closed = false

  constructor(run: BatchRunner) {
    this.#run = run
  }

  ticketOf(changeset: Changeset): Ticket | undefined {
    const ticket = this.#tickets.get(changeset)
    return ticket?.valid ? ticket : undefined
  }

  tickets(): Ticket[] {
    return [...this.#tickets.values()].filter((ticket) => ticket.valid)
  }

  /** A changeset that is in the queue already keeps its place. */
  submit(changeset: Changeset, cause: Cause): Ticket {
    const known = this.ticketOf(changeset)
    if (known) return known
    const ticket = new Ticket(changeset, cause)
    this.#tickets.set(changeset, ticket)
    void ticket.finished.then(() => this.#tickets.get(changeset) === ticket && this.#tickets.delete(changeset))
    this.#waiting.push(ticket)
    this.#schedule()
    this.submitted.emit(ticket)
    return ticket
  }

  /** Runs `decide` at a moment when the changeset's branch is not being moved. It may have landed by then. */
  async whenStill<T>(changeset: Changeset, decide: () => T): Promise<T> {
    for (let ticket = this.ticketOf(changeset); ticket?.publishing; ticket = this.ticketOf(changeset))
      await ticket.publishing
    return decide()
  }

  /** Call inside `whenStill`. */
  takeOut(changeset: Changeset): void {
    this.ticketOf(changeset)?.finish()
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
      if (!this.#closed) for (const batch of this.#takeBatches()) this.#start(batch)
    })
  }

  /** A changeset in several projects joins their lanes into one batch, and keeps its place in each. */
  #takeBatches(): Set<Ticket[]> {
    const blocked = new Set(this.#busyLanes)
    const batchOf = new Map<string, Ticket[]>()
    this.#waiting = this.#waiting.filter((ticket) => {
      if (!ticket.valid) return false
      const [batch = [], ...others] = new Set(
        ticket.lanes.map((lane) => batchOf.get(lane)).filter((one) => one !== undefined),
      )
      if (batch.length >= MAX_BATCH || ticket.lanes.some((lane) => blocked.has(lane))) {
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
    const running = this.#run(batch).then((deferred) => {
      for (const lane of lanes) this.#busyLanes.delete(lane)
      this.#batches.delete(running)
      this.#waiting = [...deferred, ...this.#waiting]
      this.#schedule()
    })
    this.#batches.add(running)
  }
}
