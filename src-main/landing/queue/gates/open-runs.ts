import { once } from 'node:events'
import type { CheckResult } from '@shared/changesets'
import { Signal } from '@shared/signal'
import { CheckCancelled, ThrownAway } from '../../../projects/checks/checks'
import type { Needs } from '../../parts'
import type { Ticket } from '../queue'
import type { CandidateRefs } from './candidate-refs'
import type { Line } from './line'
import type { RunPlan } from './next-runs'
import { type Candidate, runGates } from './run-gates'

export type OpenRunParts = Needs<'checks' | 'calls' | 'settings' | 'targets'> & { refs: CandidateRefs }

/** The gates of some changesets together. */
export interface Run {
  readonly members: readonly Ticket[]
  readonly last: Ticket
  readonly candidates: readonly Candidate[]
  /** A suspect that it leaves out. While that is in the queue, the run decides nothing. */
  without?: Ticket
  /** Missing while it is running. */
  end?: { results: CheckResult[] } | { error: unknown }
}

/** The runs whose changesets are still in the queue. A run outlasts the batch that started it, and ends with them. */
export class OpenRuns {
  /** A run has ended, or was thrown away. */
  readonly changed = new Signal()
  readonly #runs = new Map<Run, AbortController>()
  readonly #lives = new Set<Promise<void>>()

  constructor(private readonly parts: OpenRunParts) {
    parts.settings.changed.listen(() => this.#throwAllAway('Other settings were trusted.'))
  }

  all(): Run[] {
    return [...this.#runs.keys()]
  }

  /** The first `below` changesets have a run of their own. */
  async start(line: Line, plan: RunPlan, below: number): Promise<void> {
    const members = line.membersOf(plan)
    const last = members.at(-1)
    if (!last) return
    const without = plan.without === undefined ? undefined : line.tickets[plan.without]
    const run: Run = { members, last, without, candidates: await line.candidatesOf(plan) }
    const release = await this.parts.refs.keep(run.candidates)
    const unwanted = new AbortController()
    this.#runs.set(run, unwanted)
    for (const ticket of [...members, without]) void ticket?.finished.then(() => this.#noteGone(run, ticket))
    const life = this.#perform(run, new Set(line.tickets.slice(0, below).map(({ id }) => id)), unwanted.signal)
      .then(release)
      .finally(() => this.#lives.delete(life))
    this.#lives.add(life)
  }

  throwAway(run: Run, why: string): void {
    this.#runs.get(run)?.abort(new ThrownAway(why))
    if (this.#runs.delete(run)) this.changed.emit()
  }

  /** Whether the run has judged the very files that `candidates` would put on their branches. */
  async isAbout(run: Run, candidates: readonly Candidate[]): Promise<boolean> {
    const on = (some: readonly Candidate[], { lane }: Candidate): Candidate | undefined =>
      some.find((one) => one.lane.project.name === lane.project.name && one.lane.ref === lane.ref)
    if (!candidates.every((one) => on(run.candidates, one))) return false
    for (const judged of run.candidates) {
      const { project, ref } = judged.lane
      // Where nothing is left to land, the changesets that lay below the run must be on the branch by now.
      const commit = on(candidates, judged)?.to ?? (await this.parts.targets.head(project, ref))
      const { objects } = project.repository
      if (commit === null || (await objects.treeOf(commit)) !== (await objects.treeOf(judged.to))) return false
    }
    return true
  }

  async close(): Promise<void> {
    this.#throwAllAway('The host has stopped.')
    await Promise.all(this.#lives)
  }

  /** Resolves once the run has ended and its result is no longer wanted. */
  async #perform(run: Run, below: ReadonlySet<string>, signal: AbortSignal): Promise<void> {
    const { candidates, last, without } = run
    const occasion = { layouts: new Map(), signal, causedBy: last.cause.call, below, without: without?.changeset }
    run.end = await runGates(this.parts, candidates, occasion).then(
      (results) => ({ results }),
      (error: unknown) => ({ error }),
    )
    this.changed.emit()
    if (!signal.aborted) await once(signal, 'abort')
  }

  /** A run stays of use when one of its lower changesets lands, and when the suspect that it left out does not. */
  #noteGone(run: Run, ticket: Ticket): void {
    // A shutdown cancels each run in its own words.
    if (this.parts.calls.closing) return
    const { status } = ticket.changeset.outcome
    if (status === 'landed') {
      if (ticket === run.last || ticket === run.without) this.throwAway(run, 'Another run has passed.')
    } else if (ticket === run.without && !cancelOf(run)) {
      run.without = undefined
    } else {
      const what = status === 'failed_checks' ? 'failed its checks' : 'was held back or taken out'
      this.throwAway(run, `A changeset in it ${what}.`)
    }
  }

  #throwAllAway(why: string): void {
    for (const run of this.all()) this.throwAway(run, why)
  }
}

export function cancelOf({ end }: Run): CheckCancelled | undefined {
  return end && 'error' in end && end.error instanceof CheckCancelled ? end.error : undefined
}
