import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { type Lane, type Move, writeCandidate } from '../build/candidate'
import { Lanes } from '../build/plan-changeset'
import { isHalfLanded, netChanges } from '../changesets/changeset'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'
import { followRemote, type FollowerParts } from '../publish/follower'
import { type Held, type Obstacle, OUTDATED } from '../publish/obstacle'
import type { Ticket } from './queue'
import {
  admit,
  build,
  failure,
  foreseeConflicts,
  heldInCheckout,
  type Plans,
  type Sorted,
  type StepParts,
  survey,
  type Surveys,
} from './steps'

// A branch that keeps moving under a batch gets a rest after this many builds.
const MAX_BUILDS = 6
// A look at a checkout that is older than this is repeated just before its files move.
const SURVEY_LIFE_MS = 250
const RACE_JITTER_MS = 50
const RESTLESS: Held = { kind: 'held', reason: 'The branch or its checkout keeps changing.', watch: [] }
const IN_DOUBT = 'Its commit may be on the branch already. Sending it again finds out, and never lands it twice.'

type BatchParts = StepParts & FollowerParts & Needs<'life' | 'waits' | 'pins' | 'queue' | 'verifier'>

/** One batch's way: admit, build, verify, publish, settle. A changeset that cannot go on drops out, and the rest go on. */
export class Batch {
  /** A ticket leaves this set with a setback, or to join the next batch. */
  readonly #staying: Set<Ticket>
  readonly #began = Date.now()
  readonly #settling: Promise<void>[] = []
  #plans: Plans = new Map()
  /** Git has objected to a checkout once, so the quick look at it is not enough. */
  #thorough = false

  constructor(
    private readonly parts: BatchParts,
    private readonly tickets: readonly Ticket[],
  ) {
    this.#staying = new Set(tickets)
  }

  /** Never throws. Resolves to the tickets that belong in the next batch. */
  async run(): Promise<Ticket[]> {
    for (let builds = 1; this.#going().length > 0; builds++) {
      try {
        const obstacle = (await this.#recover()) ?? (builds > MAX_BUILDS ? RESTLESS : await this.#attempt())
        if (obstacle) await this.#meet(obstacle)
      } catch (error) {
        await this.#fail(error)
      }
    }
    for (const ticket of this.tickets) if (!ticket.isLive) ticket.finish()
    await Promise.all(this.#settling)
    const deferred = this.tickets.filter(({ stage }) => stage !== 'over')
    // A land's own fetch leaves the checkout as it is.
    if (deferred.length === 0 && this.parts.remotes.inUse)
      for (const name of new Set(this.tickets.flatMap(({ projects }) => projects)))
        if (this.parts.remotes.remoteOf({ name })) await followRemote(this.parts, name)
    return deferred
  }

  async #attempt(): Promise<Obstacle | undefined> {
    const { targets, changesets, verifier } = this.parts
    this.#plans = await this.#admitAndBuild(new Lanes(targets))
    const surveyedAt = Date.now()
    const surveys = await this.#survey()
    if ('kind' in surveys) return surveys
    let tickets = this.#going()
    // A changeset may have dropped out since a later one of its agent was admitted.
    if (!changesets.canLandTogether(tickets.map(({ changeset }) => changeset))) return OUTDATED

    const isGated = [...this.#plans.keys()].some((ticket) => verifier.isGated(ticket))
    if (isGated) {
      await Promise.all(this.#settling)
      tickets = await verifier.verify(this.#goingPlans(), (ticket, setback) => this.#leave([[ticket, setback]]))
      // The rest join the next batch, with whatever has arrived meanwhile.
      for (const ticket of this.#going()) if (!tickets.includes(ticket)) this.#staying.delete(ticket)
    }
    if (tickets.length === 0) return undefined

    const moves = await writeCandidate(tickets.flatMap((ticket) => this.#plans.get(ticket) ?? []))
    for (const { lane, to, commits } of moves) {
      // The next batch and the next reads need these trees, and will report any error in reading them.
      const files = commits.flatMap(({ paths }) => paths)
      lane.project.repository.objects.preload(to, files).catch(() => {})
    }
    const local = moves.flatMap(({ lane }) => (lane.remote ? [] : [lane.project]))
    const obstacle = await this.#withTurn(local, async () => {
      const fresh = isGated || Date.now() - surveyedAt > SURVEY_LIFE_MS ? await this.#survey() : surveys
      return 'kind' in fresh ? fresh : this.#publish(tickets, moves, fresh)
    })
    if (obstacle) return obstacle
    for (const { lane } of moves) if (lane.remote) await followRemote(this.parts, lane.project.name, lane.ref)
    for (const ticket of tickets) ticket.finish()
    return undefined
  }

  async #admitAndBuild(lanes: Lanes): Promise<Plans> {
    const judged = await admit(this.parts, this.#going(), lanes, this.tickets)
    const deferred = new Set(judged.deferred)
    const admitted = this.#going().filter((ticket) => !judged.setbacks.has(ticket) && !deferred.has(ticket))
    // Side by side, so that their merges share one git.
    const [, built] = await Promise.all([
      foreseeConflicts(this.parts, judged, lanes).then((sorted) => this.#sort(sorted)),
      build(this.parts, admitted, lanes),
    ])
    return this.#sort(built).plans
  }

  async #publish(tickets: readonly Ticket[], moves: readonly Move[], surveys: Surveys): Promise<Obstacle | undefined> {
    const { waits, queue, publisher } = this.parts
    if (!tickets.every((ticket) => this.#isGoing(ticket))) return OUTDATED
    if (waits.ofAll() && !tickets.every(({ changeset }) => isHalfLanded(changeset))) return OUTDATED
    const publications = moves.map((move) => ({ ...move, ...surveys.get(move.lane) }))
    return queue.whilePublishing(tickets, () => publisher.publish(publications))
  }

  async #survey(): Promise<Surveys | Held> {
    const plans = this.#goingPlans()
    const local = [...plans.values()].flat().flatMap(({ lane }) => (lane.remote ? [] : [lane.project]))
    const found = this.#longWait(local) ?? (await survey(plans, this.#thorough))
    if ('kind' in found) return found
    const { surveys } = this.#sort(found)
    // What was adopted for a changeset that has dropped out must stay out of the index.
    const isComplete = [...plans.keys()].every((ticket) => this.#isGoing(ticket))
    return isComplete || [...surveys.values()].every(({ adopted }) => !adopted?.length) ? surveys : this.#survey()
  }

  /** Finishes the publishes on these branches that a crash or a failure cut short. */
  async #recover(): Promise<Obstacle | undefined> {
    const { publisher, intents, targets } = this.parts
    for (const intent of intents.unfinished(this.tickets.flatMap(({ lanes }) => lanes))) {
      const projects = intent.moves.flatMap((move) => (move.remote ? [] : [targets.project(move.project)]))
      const obstacle = await this.#withTurn(projects, () => publisher.recover(intent))
      if (obstacle) return obstacle
    }
    return undefined
  }

  /** Whatever is still going afterwards is built again. */
  async #meet(obstacle: Obstacle): Promise<void> {
    const going = this.#going()
    if (obstacle.kind === 'held') {
      const own = going.filter(({ projects }) => projects.some((name) => name === obstacle.project))
      // A half-done publish in another project holds up the whole batch.
      this.#leave((own.length > 0 ? own : going).map((ticket) => [ticket, heldInCheckout(obstacle)]))
    } else if (obstacle.kind === 'objection') {
      const file = this.#thorough ? obstacle.path : undefined
      const reason = `Git will not update the checkout: ${obstacle.words}`
      this.#thorough = true
      for (const [ticket, planned] of this.#goingPlans())
        for (const { lane, steps } of planned.filter(({ part }) => part.project === obstacle.project))
          if (file && netChanges(steps).some((change) => change.path === file))
            this.#leave([[ticket, heldInCheckout({ reason, watch: [path.join(lane.project.dir, file)] })]])
    } else if (obstacle.kind === 'lost_race') {
      // Hosts that try again in step would let the same host lose each time.
      await pause(Math.random() * RACE_JITTER_MS)
      // A push wins or loses whatever its size, so the changesets that came meanwhile join the next try.
      this.#staying.clear()
    } else if (obstacle.kind === 'declined') {
      if (going.length <= 1) return this.#fail(obstacle.error)
      // A remote's hook may object to one changeset alone, such as for a secret or a large file.
      const middle = Math.ceil(going.length / 2)
      this.#staying.clear()
      for (const half of [going.slice(0, middle), going.slice(middle)]) await new Batch(this.parts, half).run()
    }
  }

  async #fail(error: unknown): Promise<void> {
    const { intents, log } = this.parts
    // Git decides whether anything landed before the failure.
    await this.#recover().catch((cause) => log.error('A failed land is not cleaned up yet.', cause))
    const reasonOf = ({ id }: Ticket): string | undefined => (intents.isInDoubt(id) ? IN_DOUBT : undefined)
    this.#leave(this.#going().map((ticket) => [ticket, failure(error, log, reasonOf(ticket))]))
  }

  #isGoing(ticket: Ticket): boolean {
    return this.#staying.has(ticket) && ticket.isLive
  }

  #going(): Ticket[] {
    return this.tickets.filter((ticket) => this.#isGoing(ticket))
  }

  #goingPlans(): Plans {
    return new Map([...this.#plans].filter(([ticket]) => this.#isGoing(ticket)))
  }

  /** Lets go of the changesets that a step did not pass. */
  #sort<Result extends Sorted>(result: Result): Result {
    for (const ticket of result.deferred) this.#staying.delete(ticket)
    this.#leave([...result.setbacks])
    return result
  }

  /** The changesets that drop out are pinned together and then told, while the rest go on. */
  #leave(setbacks: readonly (readonly [Ticket, Setback])[]): void {
    const leaving = setbacks.filter(([ticket]) => ticket.isLive && this.#staying.delete(ticket))
    if (leaving.length === 0) return
    const pinned = this.parts.pins.tryToPin(leaving.map(([{ id }]) => id))
    this.#settling.push(pinned.then(() => leaving.forEach(([ticket, setback]) => this.#settle(ticket, setback))))
  }

  #settle(ticket: Ticket, setback: Setback): void {
    const { life, waits, log } = this.parts
    const { id } = ticket
    try {
      if (ticket.isLive) life.apply(id, { type: 'set_back', setback })
      if (setback.watch) waits.watch(id, setback.watch, this.#began)
    } catch (error) {
      log.error(`The outcome of ${id} could not be stored.`, error)
      const reason = `${setback.reason ?? ''} It may also land by itself when the host next starts.`.trim()
      life.failInMemory(id, failure(error, log, reason))
    }
    ticket.finish()
  }

  #longWait(projects: readonly Lane['project'][]): Held | undefined {
    for (const { name, dir } of new Set(projects)) {
      const holder = this.parts.locks.longHolder(dir)
      if (holder) return { kind: 'held', project: name, reason: `Project "${name}" is taken by ${holder}.`, watch: [] }
    }
    return undefined
  }

  async #withTurn(
    projects: Lane['project'][],
    work: () => Promise<Obstacle | undefined>,
  ): Promise<Obstacle | undefined> {
    const dirs = projects.map(({ dir }) => dir)
    return this.#longWait(projects) ?? this.parts.locks.withTurn(dirs, { holder: 'a land' }, work)
  }
}
