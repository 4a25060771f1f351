import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { joinPath } from '@shared/paths'
import { PushDeclined } from '../../base/sync/remote-errors'
import { byLane, type Lane, type PlannedPart, writeCandidate } from '../build/candidate'
import { Footprint } from '../build/footprint'
import { Lanes, planChangeset } from '../build/plan-changeset'
import { type Changeset, isHalfLanded, isOpen, netChanges, partsToLand } from '../changesets/changeset'
import type { Changesets } from '../changesets/changesets'
import { nothingToLand } from '../changesets/draft'
import { waitingBehind } from '../changesets/succession'
import { awaitLocks, checkoutOfBranch } from '../publish/branch-checkout'
import { followRemote, type FollowerParts } from '../publish/follower'
import { Held, LostRace, Outdated } from '../publish/hold'
import { type Delivery, Refused } from '../publish/publisher'
import { incomingOf, surveyCheckout } from '../publish/uncommitted'
import type { Assessment } from '../review/assessment'
import type { Admission } from './admission'
import { type ExitParts, Exits } from './exits'
import type { Ticket } from './ticket'
import type { Verifier } from './verifier'

// A branch that keeps moving under a batch gets a rest after this many builds.
const MAX_BUILDS = 6
// A look at a checkout that is older than this is repeated just before its files move.
const SURVEY_LIFE_MS = 250
const RACE_JITTER_MS = 50
const HOLDER = 'a land'
const IN_DOUBT = 'Its commit may be on the branch already. Sending it again finds out, and never lands it twice.'

export interface BatchParts extends ExitParts, FollowerParts {
  changesets: Changesets
  admission: Admission
  assessment: Assessment
  verifier: Verifier
}

type Plans = Map<Ticket, PlannedPart[]>
type Surveys = Map<Lane, Pick<Delivery, 'checkout' | 'adopted'>>

/** One batch's way: admit, build, verify, publish, settle. A changeset that cannot go on drops out, and the rest go on. */
export class Batch {
  readonly #parts: BatchParts
  readonly #tickets: readonly Ticket[]
  readonly #exits: Exits
  readonly #deferred = new Set<Ticket>()
  /** Git has refused a checkout once, so the quick look at it is not enough. */
  #thorough = false

  constructor(parts: BatchParts, tickets: readonly Ticket[]) {
    this.#parts = parts
    this.#tickets = tickets
    this.#exits = new Exits(parts)
  }

  /** Never throws. Resolves to the tickets that belong in the next batch. */
  async run(): Promise<Ticket[]> {
    let plans: Plans = new Map()
    for (let build = 1; this.#remaining().length > 0; build++) {
      try {
        await this.#recover()
        if (build > MAX_BUILDS) throw new Held('', 'The branch or its checkout keeps changing.', [])
        const lanes = new Lanes(this.#parts.targets)
        plans = await this.#plan(await this.#admit(lanes), lanes)
        await this.#deliver(plans)
      } catch (error) {
        await this.#cope(error, plans)
      }
    }
    for (const ticket of this.#tickets) if (!isOpen(ticket.changeset)) ticket.finish()
    await this.#exits.settled()
    if (!this.#tickets.some((ticket) => ticket.valid)) await this.#followRemotes()
    return this.#tickets.filter((ticket) => ticket.valid)
  }

  /** A land's own fetch leaves the checkout as it is. */
  async #followRemotes(): Promise<void> {
    const { remotes } = this.#parts
    if (!remotes.inUse) return
    const names = new Set(this.#tickets.flatMap(({ changeset }) => changeset.parts.map(({ project }) => project)))
    for (const name of names) if (remotes.remoteOf({ name })) await followRemote(this.#parts, name)
  }

  #remaining(): Ticket[] {
    return this.#tickets.filter((ticket) => this.#exits.remains(ticket) && !this.#deferred.has(ticket))
  }

  async #recover(): Promise<void> {
    const { publisher, targets } = this.#parts
    for (const intent of publisher.unfinished(this.#tickets.flatMap(({ changeset }) => changeset.parts))) {
      const projects = intent.moves.flatMap((move) => (move.remote ? [] : [targets.project(move.project)]))
      await this.#withTurn(projects, () => publisher.recover(intent))
    }
  }

  /** In queue order. One that shares a file or a task key with one ahead waits a batch, and so meets that land. */
  async #admit(lanes: Lanes): Promise<Ticket[]> {
    const { changesets, admission, assessment } = this.#parts
    await admission.catchUp(this.#remaining().map(({ changeset }) => changeset))
    const ahead = new Footprint()
    const taskKeys = new Set<string | undefined>()
    const admitted = new Set<Changeset>()
    for (const ticket of this.#remaining()) {
      const { changeset } = ticket
      const earlier = changesets.aheadOf(changeset).find((one) => !admitted.has(one))
      const sharesTask = changeset.taskKey !== undefined && taskKeys.has(changeset.taskKey)
      if (ahead.meets(changeset.files) || sharesTask || (earlier && this.#isStillToSettle(earlier))) {
        this.#deferred.add(ticket)
        continue
      }
      try {
        // The heads are read first: a commit that the stop rule has not seen then makes the publish fail.
        for (const part of partsToLand(changeset)) await lanes.of(part)
        changesets.buildOnLanded(changeset)
        let outcome = ticket.valid ? await admission.judge(changeset, ticket.admitted) : undefined
        if (!outcome && ticket.valid && assessment.applies(changeset)) outcome = await assessment.hold(changeset)
        outcome ??= earlier && waitingBehind(earlier)
        if (outcome) this.#exits.drop(ticket, outcome)
      } catch (error) {
        this.#exits.fail(ticket, error)
      }
      if (!this.#exits.remains(ticket)) continue
      ahead.add(changeset.files)
      taskKeys.add(changeset.taskKey)
      admitted.add(changeset)
    }
    this.#exits.flush()
    return this.#remaining()
  }

  /** Whether this batch has a changeset whose pass has no stored outcome yet. */
  #isStillToSettle(changeset: Changeset): boolean {
    return this.#tickets.some((ticket) => ticket.changeset === changeset && ticket.valid)
  }

  async #plan(tickets: readonly Ticket[], lanes: Lanes): Promise<Plans> {
    const planned = await Promise.all(tickets.map((ticket) => this.#planOne(ticket, lanes)))
    const plans: Plans = new Map()
    const ahead = new Footprint()
    for (const [index, ticket] of tickets.entries()) {
      const members = planned[index]
      if (!members) continue
      // A rename can lead a change to another file than the one it named.
      const files = members.flatMap(({ lane, steps }) =>
        netChanges(steps).map((one) => joinPath(lane.project.path, one.path)),
      )
      if (ahead.meets(files)) this.#deferred.add(ticket)
      else plans.set(ticket, members)
      ahead.add(files)
    }
    return plans
  }

  async #planOne(ticket: Ticket, lanes: Lanes): Promise<PlannedPart[] | undefined> {
    const { changeset } = ticket
    try {
      const plan = await planChangeset(changeset, lanes, this.#parts.changesets.blobsOf(changeset))
      if (plan.conflicts.length > 0) {
        const parts = changeset.parts.map((part) => ({ ...part, conflictAt: plan.conflictedAt.get(part.project) }))
        if (this.#exits.remains(ticket)) this.#parts.changesets.save(changeset, { parts })
        this.#exits.drop(ticket, { status: 'conflict', conflicts: plan.conflicts })
        return undefined
      }
      const { assessment } = this.#parts
      const unreviewed = assessment.applies(changeset) && (await assessment.hold(changeset, plan.planned))
      if (unreviewed) {
        this.#exits.drop(ticket, unreviewed)
        return undefined
      }
      if (plan.planned.some(({ steps }) => steps.length > 0) || isHalfLanded(changeset)) return plan.planned
      throw nothingToLand('the branch has these very changes already')
    } catch (error) {
      this.#exits.fail(ticket, error)
      return undefined
    }
  }

  async #deliver(plans: Plans): Promise<void> {
    const { publisher, admission, verifier, changesets } = this.#parts
    const surveyedAt = Date.now()
    let surveys = await this.#survey(plans)
    this.#exits.flush()
    // A changeset may have dropped out since a later one of its agent was admitted.
    const going = [...plans.keys()].filter((ticket) => this.#exits.remains(ticket))
    if (!changesets.canLandTogether(going.map(({ changeset }) => changeset))) throw new Outdated()
    const isGated = verifier.hasGates(plans)
    const tickets = isGated ? await verifier.verify(plans, this.#exits) : going
    if (tickets.length === 0) return
    const moves = await writeCandidate(tickets.flatMap((ticket) => plans.get(ticket) ?? []))
    for (const { lane, to, commits } of moves) {
      // The next batch and the next reads will want these, and report whatever keeps them from being read.
      const files = commits.flatMap(({ paths }) => paths)
      lane.project.repository.objects.preload(to, files).catch(() => {})
    }
    await this.#withTurn(
      moves.flatMap(({ lane }) => (lane.remote ? [] : [lane.project])),
      async () => {
        if (isGated || Date.now() - surveyedAt > SURVEY_LIFE_MS) surveys = await this.#survey(plans)
        const isHeld = admission.hold() && !tickets.every(({ changeset }) => isHalfLanded(changeset))
        if (isHeld || !tickets.every((ticket) => this.#exits.remains(ticket))) throw new Outdated()
        const deliveries = moves.map((move) => ({
          checkout: undefined,
          adopted: [],
          ...move,
          ...surveys.get(move.lane),
        }))
        const publishing = publisher.publish(deliveries)
        const over = publishing.catch(() => {}).then(() => tickets.forEach((ticket) => (ticket.publishing = undefined)))
        for (const ticket of tickets) ticket.publishing = over
        await publishing
      },
    )
    for (const { lane } of moves) if (lane.remote) await followRemote(this.#parts, lane.project.name, lane.ref)
    for (const ticket of tickets) ticket.finish()
  }

  /** Holds the changesets that would overwrite something in a checkout. */
  async #survey(plans: Plans): Promise<Surveys> {
    const surveys: Surveys = new Map()
    const remaining = [...plans].filter(([ticket]) => this.#exits.remains(ticket))
    const ticketOf = new Map(remaining.map(([ticket]) => [ticket.changeset, ticket]))
    for (const [lane, members] of byLane(remaining.flatMap(([, planned]) => planned))) {
      if (lane.remote) continue
      this.#refuseLongWait(lane.project)
      const checkout = await checkoutOfBranch(lane)
      await awaitLocks(lane, checkout)
      if (!checkout) continue
      const thorough = this.#thorough || members.some(({ changeset }) => changeset.outcome.waiting_for === 'checkout')
      const incoming = new Map(members.map((member) => [member.changeset, incomingOf(member)]))
      const { blocked, adopted } = await surveyCheckout(lane, checkout, incoming, thorough)
      for (const [changeset, file] of blocked) {
        const reason = `It would overwrite uncommitted work on ${JSON.stringify(file)} in ${checkout.dir}.`
        const ticket = ticketOf.get(changeset)
        if (ticket) this.#exits.hold(ticket, { reason, watch: [path.join(checkout.dir, file), checkout.gitDir] })
      }
      surveys.set(lane, { checkout, adopted })
    }
    // What was adopted for a changeset that has dropped out must stay out of the index.
    const isComplete = remaining.every(([ticket]) => this.#exits.remains(ticket))
    return isComplete || [...surveys.values()].every(({ adopted }) => adopted.length === 0)
      ? surveys
      : this.#survey(plans)
  }

  async #cope(error: unknown, plans: Plans): Promise<void> {
    const inProject = (project: string): Ticket[] =>
      this.#remaining().filter(
        ({ changeset }) => project === '' || changeset.parts.some((part) => part.project === project),
      )
    if (error instanceof Held) {
      // A half-done publish of another project holds these too.
      const held = inProject(error.project)
      for (const ticket of held.length > 0 ? held : this.#remaining()) this.#exits.hold(ticket, error.hold)
    } else if (error instanceof Refused) {
      const file = this.#thorough ? error.refusal.path : undefined
      this.#thorough = true
      for (const ticket of inProject(error.project)) {
        const member = plans.get(ticket)?.find(({ steps }) => netChanges(steps).some((change) => change.path === file))
        const watch = member && [path.join(member.lane.project.dir, file ?? '')]
        if (watch) this.#exits.hold(ticket, { reason: `Git will not update the checkout: ${error.message}`, watch })
      }
    } else if (error instanceof LostRace) {
      // Hosts that try again in step would have the same one lose each time.
      await pause(Math.random() * RACE_JITTER_MS)
      // A push wins or loses whatever its size, so those that came meanwhile join the next try.
      for (const ticket of this.#remaining()) this.#deferred.add(ticket)
    } else if (error instanceof PushDeclined && this.#remaining().length > 1) {
      await this.#runInHalves(this.#remaining())
    } else if (!(error instanceof Outdated)) {
      // Git decides whether anything landed before the failure.
      await this.#recover().catch((cause) => this.#parts.log.error('A failed land is not cleaned up yet.', cause))
      for (const ticket of this.#remaining())
        this.#exits.fail(ticket, error, this.#parts.publisher.isInDoubt(ticket.changeset.id) ? IN_DOUBT : undefined)
    }
  }

  /** A remote's hook may object to one changeset alone, such as for a secret or a large file. */
  async #runInHalves(tickets: readonly Ticket[]): Promise<void> {
    const middle = Math.ceil(tickets.length / 2)
    for (const ticket of tickets) this.#deferred.add(ticket)
    for (const half of [tickets.slice(0, middle), tickets.slice(middle)]) await new Batch(this.#parts, half).run()
  }

  #refuseLongWait({ name, dir }: Lane['project']): void {
    const holder = this.#parts.locks.longHolder(dir)
    if (holder) throw new Held(name, `Project "${name}" is taken by ${holder}.`, [])
  }

  #withTurn(projects: readonly Lane['project'][], work: () => Promise<void>): Promise<void> {
    for (const project of projects) this.#refuseLongWait(project)
    return this.#parts.locks.withTurn(
      projects.map(({ dir }) => dir),
      { holder: HOLDER },
      work,
    )
  }
}
