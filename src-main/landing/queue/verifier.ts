import { hash } from 'node:crypto'
import type { CheckResult } from '@shared/changesets'
import { setRefs, deleteRefs } from '../../base/git/refs'
import { CheckCancelled } from '../../projects/checks/checks'
import { type Layout, layoutAt, withCommits } from '../../projects/checks/layout'
import { sift } from '../../projects/checks/sift'
import { type Move, type PlannedPart, writeCandidate } from '../build/candidate'
import { titleOf } from '../../coordination/sessions/session'
import { isHalfLanded } from '../changesets/changeset'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'
import type { Ticket } from './queue'
import type { Plans } from './steps'

const UNDER_CHECK: Setback = { status: 'waiting', waiting_for: 'checks', reason: 'Its checks are running.' }
const BEHIND: Setback = {
  status: 'waiting',
  waiting_for: 'checks',
  reason: 'The changesets ahead of it are being checked.',
}

type VerifierParts = Needs<'checks' | 'log' | 'calls' | 'settings' | 'targets' | 'life' | 'pins' | 'queue'>

/** What the runs of one batch share. */
interface Round {
  plans: Plans
  /** Part of every candidate, and never judged. */
  halfLanded: readonly Ticket[]
  /** By ref. Read once, so that the runs of a bisection differ in nothing but their changesets. */
  layouts: Map<string, Layout>
  /** The refs that keep its candidates from `git gc`, by the folder of their repository. */
  kept: Map<string, Set<string>>
  signal: AbortSignal
}

/** The verify step: runs the gates on what the branches would become. It holds no lock. */
export class Verifier {
  readonly #busyLanes = new Set<string>()

  constructor(private readonly parts: VerifierParts) {
    parts.queue.submitted.listen((ticket) => this.#noteBehind(ticket))
  }

  hasGates(plans: Plans): boolean {
    return [...plans.keys()].some(({ projects }) => projects.some((name) => this.parts.checks.gatesOf(name).length > 0))
  }

  /**
   * Answers with the changesets that have passed together, and with none if the checks were cancelled. A failure goes
   * to `onFailed` at once, so that its agent need not wait for the rest of a bisection.
   */
  async verify(plans: Plans, onFailed: (ticket: Ticket, setback: Setback) => void): Promise<Ticket[]> {
    const { calls, life, pins, queue, settings, log } = this.parts
    await pins.tryToPin([...plans.keys()].map(({ id }) => id))
    const tickets = [...plans.keys()].filter((ticket) => ticket.isLive)
    const halfLanded = tickets.filter(({ changeset }) => isHalfLanded(changeset))
    const judged = tickets.filter((ticket) => !halfLanded.includes(ticket))
    const lanes = judged.flatMap((ticket) => ticket.lanes)
    const outdated = new AbortController()
    const failed = new Set<Ticket>()
    const reject = (ticket: Ticket, checks: CheckResult[]): void => {
      failed.add(ticket)
      onFailed(ticket, { status: 'failed_checks', checks })
    }
    for (const ticket of judged) {
      ticket.stage = 'checking'
      life.apply(ticket.id, { type: 'set_back', setback: UNDER_CHECK })
      // Once a changeset is taken out, a result for the set is of no use.
      void ticket.finished.then(() => failed.has(ticket) || outdated.abort())
    }
    for (const lane of lanes) this.#busyLanes.add(lane)
    const stopListening = settings.changed.listen(() => outdated.abort())
    const round: Round = { plans, halfLanded, layouts: new Map(), kept: new Map(), signal: outdated.signal }
    try {
      for (const ticket of queue.tickets()) if (!tickets.includes(ticket)) this.#noteBehind(ticket)
      return [...halfLanded, ...(await sift(judged, { test: (some) => this.#test(some, round), reject }))]
    } catch (error) {
      if (!(error instanceof CheckCancelled)) throw error
      // They are stored as waiting, so the next host takes them up.
      if (calls.closing) for (const ticket of judged) ticket.finish()
      else if (!outdated.signal.aborted) for (const ticket of judged) reject(ticket, [error.result])
      return []
    } finally {
      stopListening()
      for (const lane of lanes) this.#busyLanes.delete(lane)
      await releaseCandidates(round).catch((error) => log.error('The refs of checked candidates are left.', error))
    }
  }

  /** The results of the gates on one changeset, outside any batch. It moves no state. */
  async tryAlone(planned: readonly PlannedPart[], signal: AbortSignal, causedBy?: string): Promise<CheckResult[]> {
    return this.#runGates(await writeCandidate(planned), { layouts: new Map(), signal }, causedBy)
  }

  /** Nothing if every gate passes. Otherwise all results. */
  async #test(tickets: readonly Ticket[], round: Round): Promise<CheckResult[] | undefined> {
    const { plans, halfLanded } = round
    const moves = await writeCandidate([...halfLanded, ...tickets].flatMap((ticket) => plans.get(ticket) ?? []))
    await keepCandidates(moves, round)
    const results = await this.#runGates(moves, round, tickets.at(-1)?.cause.call)
    return results.some((result) => !result.passed) ? results : undefined
  }

  /** The failures come first, and only they have their output. */
  async #runGates(
    moves: readonly Move[],
    { layouts, signal }: Pick<Round, 'layouts' | 'signal'>,
    causedBy: string | undefined,
  ): Promise<CheckResult[]> {
    const { checks, targets } = this.parts
    const placed = moves.map(({ lane, to }) => ({ project: lane.project, commit: to }))
    const results: CheckResult[] = []
    for (const { lane, to, members } of moves) {
      const { project, ref } = lane
      const layout = layouts.get(ref) ?? (await layoutAt(targets, ref))
      layouts.set(ref, layout)
      const trial = { own: { project, commit: to }, beside: withCommits(layout, placed), ref, signal }
      const [first] = members.map(({ changeset }) => ({ agent: changeset.agent, title: titleOf(changeset.message) }))
      const about = { changesets: members.length, first, causedBy }
      for (const check of checks.gatesOf(project.name))
        results.push({ ...(await checks.run({ ...trial, ...about, check, purpose: 'gate' })), project: project.name })
    }
    const failures = results.filter((result) => !result.passed)
    const passes = results.filter((result) => result.passed).map((result) => ({ ...result, output: '' }))
    return [...failures, ...passes]
  }

  /** A stop, a conflict and a hold in a checkout stay on show, since their next pass builds on them. */
  #noteBehind(ticket: Ticket): void {
    if (!ticket.lanes.some((lane) => this.#busyLanes.has(lane))) return
    void this.parts.pins.tryToPin([ticket.id])
    const { status, waiting_for } = ticket.changeset.outcome
    if (status !== 'stopped' && status !== 'conflict' && waiting_for !== 'checkout')
      this.parts.life.apply(ticket.id, { type: 'set_back', setback: BEHIND })
  }
}

/** A branch's first candidate holds the whole batch with its merged files, so that is kept beside the latest. */
async function keepCandidates(moves: readonly Move[], { kept }: Round): Promise<void> {
  for (const { lane, to } of moves) {
    const { dir } = lane.project
    const refs = kept.get(dir) ?? new Set()
    const first = `refs/swarmdeck/candidates/${hash('sha1', lane.ref)}`
    const ref = refs.has(first) ? `${first}-latest` : first
    kept.set(dir, refs.add(ref))
    await setRefs(dir, [[ref, to]])
  }
}

async function releaseCandidates({ kept }: Round): Promise<void> {
  for (const [dir, refs] of kept) await deleteRefs(dir, refs)
}
