import { type Move, writeCandidate } from '../../build/candidate'
import type { Ticket } from '../queue'
import type { Plans } from '../steps'
import type { RunPlan } from './next-runs'
import type { Candidate } from './run-gates'

/** A batch in queue order, with its commits written. */
export class Line {
  readonly tickets: readonly Ticket[]
  readonly #lanes: ReadonlySet<string>

  private constructor(
    private readonly plans: Plans,
    readonly whole: readonly Move[],
  ) {
    this.tickets = [...plans.keys()]
    this.#lanes = new Set(this.tickets.flatMap(({ lanes }) => lanes))
  }

  static async of(plans: Plans): Promise<Line> {
    return new Line(plans, await writeCandidate([...plans.values()].flat()))
  }

  sharesBranchWith({ lanes }: Ticket): boolean {
    return lanes.some((lane) => this.#lanes.has(lane))
  }

  membersOf({ size, without }: RunPlan): Ticket[] {
    return this.tickets.slice(0, size).filter((_, index) => index !== without)
  }

  async candidatesOf(plan: RunPlan): Promise<Candidate[]> {
    const tickets = this.membersOf(plan)
    if (plan.without !== undefined) return writeCandidate(tickets.flatMap((ticket) => this.plans.get(ticket) ?? []))
    const ids = new Set(tickets.map(({ id }) => id))
    return this.whole.flatMap(({ lane, members: all }) => {
      const members = all.filter(({ changeset }) => ids.has(changeset.id))
      const to = members.flatMap(({ landed }) => landed.commits).at(-1) ?? lane.tip ?? ''
      return members.length > 0 ? [{ lane, to, members }] : []
    })
  }
}
