import type { Outcome } from '@shared/changesets'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import { type Changeset, isHalfLanded, isOpen, partsToLand } from '../changesets/changeset'
import type { Pins } from '../changesets/pins'
import type { Hold } from '../publish/hold'
import type { Holds } from './holds'
import type { Outcomes } from './outcomes'
import type { Ticket } from './ticket'

interface Exit {
  outcome: Outcome
  hold?: Hold
}

export interface ExitParts {
  pins: Pins
  outcomes: Outcomes
  holds: Holds
  log: Log
}

/** The changesets that drop out of one batch. They are pinned together, while the rest go on. */
export class Exits {
  readonly #parts: ExitParts
  readonly #began = Date.now()
  readonly #left = new Set<Ticket>()
  readonly #settling: Promise<void>[] = []
  #unsettled = new Map<Ticket, Exit>()

  constructor(parts: ExitParts) {
    this.#parts = parts
  }

  /** Whether the batch still has this changeset to deal with. */
  remains(ticket: Ticket): boolean {
    return ticket.valid && isOpen(ticket.changeset) && !this.#left.has(ticket)
  }

  drop(ticket: Ticket, outcome: Outcome): void {
    this.#add(ticket, { outcome })
  }

  hold(ticket: Ticket, hold: Hold): void {
    this.#add(ticket, { outcome: { status: 'waiting', waiting_for: 'checkout', reason: hold.reason }, hold })
  }

  fail(ticket: Ticket, error: unknown, reason?: string): void {
    if (this.remains(ticket))
      this.drop(ticket, { status: 'failed', error: explain(error, 'The land', this.#parts.log), reason })
  }

  /** Begins to settle those that have dropped out so far. */
  flush(): void {
    if (this.#unsettled.size > 0) this.#settling.push(this.#settle(this.#unsettled))
    this.#unsettled = new Map()
  }

  async settled(): Promise<void> {
    this.flush()
    await Promise.all(this.#settling)
  }

  #add(ticket: Ticket, exit: Exit): void {
    if (!this.remains(ticket)) return
    this.#left.add(ticket)
    this.#unsettled.set(ticket, exit)
  }

  async #settle(exits: ReadonlyMap<Ticket, Exit>): Promise<void> {
    const { pins, outcomes, holds, log } = this.#parts
    const changesets = [...exits.keys()].map((ticket) => ticket.changeset)
    await pins.tryToPin(changesets)
    for (const [ticket, { outcome, hold }] of exits) {
      const { changeset, cause } = ticket
      try {
        if (ticket.valid && isOpen(changeset)) outcomes.settle(changeset, withWhatIsMissing(changeset, outcome), cause)
        if (hold) holds.add(changeset, hold, this.#began)
      } catch (error) {
        log.error(`The outcome of ${changeset.id} could not be stored.`, error)
        // The one state that memory alone holds: its agent must be answered, and the database takes nothing.
        const reason = `${outcome.reason ?? ''} It may also land by itself when the host next starts.`.trim()
        changeset.outcome = { status: 'failed', error: explain(error, 'The land', log), reason }
      }
      ticket.finish()
    }
  }
}

function withWhatIsMissing(changeset: Changeset, outcome: Outcome): Outcome {
  if (!isHalfLanded(changeset)) return outcome
  const landed = changeset.parts.filter((part) => part.landed).map((part) => part.project)
  const missing = partsToLand(changeset).map((part) => part.project)
  const half = `It was interrupted after landing in ${landed.join(', ')}, and is still missing in ${missing.join(', ')}.`
  return { ...outcome, reason: `${half} ${outcome.reason ?? ''}`.trim() }
}
