import type { CheckResult } from '@shared/changesets'
import { type PlannedPart, writeCandidate } from '../build/candidate'
import { isHalfLanded } from '../changesets/changeset'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'
import { CandidateRefs } from './gates/candidate-refs'
import { verifyInTurn } from './gates/in-turn'
import { runGates } from './gates/run-gates'
import { SideBySide } from './gates/side-by-side'
import { type Reject, showBehind } from './gates/standing'
import type { Ticket } from './queue'
import type { Plans } from './steps'

type VerifierParts = Needs<'checks' | 'log' | 'calls' | 'settings' | 'targets' | 'life' | 'pins' | 'queue'>

/** The verify step: runs the gates on what the branches would become. It holds no lock. */
export class Verifier {
  readonly #parts: VerifierParts & { refs: CandidateRefs }
  readonly #sideBySide: SideBySide
  readonly #busyLanes = new Set<string>()

  constructor(parts: VerifierParts) {
    this.#parts = { ...parts, refs: new CandidateRefs(parts) }
    this.#sideBySide = new SideBySide(this.#parts)
    parts.queue.submitted.listen((ticket) => this.#noteBehind(ticket))
  }

  isGated({ projects }: Ticket): boolean {
    return projects.some((name) => this.#parts.checks.gatesOf(name).length > 0)
  }

  /**
   * Answers with the changesets that have passed together. A failure goes to `onFailed` at once, so that its agent need
   * not wait for the others. A changeset that has neither passed nor failed belongs in the next batch.
   */
  async verify(all: Plans, onFailed: (ticket: Ticket, setback: Setback) => void): Promise<Ticket[]> {
    const { pins, queue, settings } = this.#parts
    await pins.tryToPin([...all.keys()].map(({ id }) => id))
    const plans: Plans = new Map([...all].filter(([ticket]) => ticket.isLive))
    if (plans.size === 0) return []
    const tickets = [...plans.keys()]
    const judged = tickets.filter(({ changeset }) => !isHalfLanded(changeset))
    const lanes = judged.flatMap((ticket) => ticket.lanes)
    const reject: Reject = (ticket, checks) => onFailed(ticket, { status: 'failed_checks', checks })
    for (const lane of lanes) this.#busyLanes.add(lane)
    try {
      for (const ticket of queue.tickets()) if (!plans.has(ticket)) this.#noteBehind(ticket)
      // These two must end as the batch that they are: what has half landed, and each half of a declined push.
      const staysWhole = judged.length < tickets.length || this.#sideBySide.arePartOfPass(tickets)
      if (staysWhole || settings.current().gates_at_once === 1) return await verifyInTurn(this.#parts, plans, reject)
      return await this.#sideBySide.verify(plans, reject)
    } finally {
      for (const lane of lanes) this.#busyLanes.delete(lane)
    }
  }

  /** The results of the gates on one changeset, outside any batch. It moves no state. */
  async tryAlone(planned: readonly PlannedPart[], signal: AbortSignal, causedBy?: string): Promise<CheckResult[]> {
    return runGates(this.#parts, await writeCandidate(planned), { layouts: new Map(), signal, causedBy })
  }

  /** Call once no batch is running. */
  close(): Promise<void> {
    return this.#sideBySide.close()
  }

  #noteBehind(ticket: Ticket): void {
    if (!ticket.lanes.some((lane) => this.#busyLanes.has(lane))) return
    void this.#parts.pins.tryToPin([ticket.id])
    showBehind(this.#parts, ticket)
  }
}
