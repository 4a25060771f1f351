import type { CheckResult } from '@shared/changesets'
import { deferred } from '../../../base/async/waits'
import type { Needs } from '../../parts'
import type { Ticket } from '../queue'
import type { Plans } from '../steps'
import { Line } from './line'
import { nextRuns, type RunPlan } from './next-runs'
import { cancelOf, type OpenRunParts, OpenRuns, type Run } from './open-runs'
import { type Reject, showBehind, showChecking } from './standing'

const OUTDATED = 'The branch, or what waits below it, has changed.'

/** A run, with its place in a line. */
interface Placed extends RunPlan {
  run: Run
}

/**
 * Runs several gates of a branch at once, each on top of the changesets ahead. A batch ends as soon as some changesets
 * are decided, or newcomers could have a run. The rest join the next batch, which takes up their runs by their trees.
 */
export class SideBySide {
  readonly #runs: OpenRuns
  /** Tickets for which a batch has ended already. One that cannot join yet must not end the next batch too. */
  readonly #invited = new WeakSet<Ticket>()
  /** The runs whose changesets were sent on to land. */
  readonly #accepted = new WeakSet<Run>()

  constructor(private readonly parts: OpenRunParts & Needs<'life' | 'queue'>) {
    this.#runs = new OpenRuns(parts)
  }

  /** Answers with the first changesets of the batch, once they have passed together, or with none. */
  async verify(plans: Plans, reject: Reject): Promise<Ticket[]> {
    const { refs, queue, settings } = this.parts
    let woken = deferred()
    let isOutdated = false
    const wake = (): void => woken.resolve()
    const outdate = (): void => {
      isOutdated = true
      wake()
    }
    for (const { finished } of plans.keys()) void finished.then(outdate)
    const line = await Line.of(plans)
    const release = await refs.keep(line.whole)
    const listeners = [this.#runs.changed.listen(wake), queue.submitted.listen(wake), settings.changed.listen(outdate)]
    try {
      await this.#throwAwayOutdated(line)
      while (!isOutdated) {
        woken = deferred()
        const passed = this.#decide(line, reject)
        if (passed) return passed
        await this.#fill(line)
        if (!this.#hasRoomForNewcomers(line)) await woken.promise
        if (this.#hasRoomForNewcomers(line)) {
          for (const ticket of this.#newcomers(line)) this.#invited.add(ticket)
          break
        }
      }
      return []
    } finally {
      for (const stop of listeners) stop()
      await release()
    }
  }

  /** Whether these have passed together with others that still wait, as when a remote has declined their push. */
  arePartOfPass(tickets: readonly Ticket[]): boolean {
    const holdsMore = ({ members }: Run): boolean =>
      members.filter(({ isLive }) => isLive).length > tickets.length && tickets.every((one) => members.includes(one))
    return this.#runs.all().some((run) => this.#accepted.has(run) && holdsMore(run))
  }

  close(): Promise<void> {
    return this.#runs.close()
  }

  /** A run decides nothing about files that it has not judged. */
  async #throwAwayOutdated(line: Line): Promise<void> {
    // A run begins to count when the suspect that it left out goes. If that suspect is not in the line, its going does
    // not end the batch, and nothing would compare the run's trees first.
    for (const { run } of this.#placed(line))
      if (run.without && !line.tickets.includes(run.without)) this.#runs.throwAway(run, OUTDATED)
    for (const { run, size } of this.#fronts(line)) {
      if (await this.#runs.isAbout(run, await line.candidatesOf({ size }))) continue
      for (const above of this.#runs.all().filter(({ members }) => members.includes(run.last)))
        this.#runs.throwAway(above, OUTDATED)
    }
  }

  /** Nothing while no changeset is decided. */
  #decide(line: Line, reject: Reject): Ticket[] | undefined {
    const { tickets } = line
    if (this.parts.calls.closing) {
      // They are stored as waiting, so the next host takes them up.
      for (const ticket of tickets) ticket.finish()
      return []
    }
    const fronts = this.#fronts(line)
    const passed = fronts.findLast((front) => resultsOf(front, line)?.every((result) => result.passed))
    if (passed) {
      this.#accepted.add(passed.run)
      // Should the land have to be built again, the rest join it.
      for (const ticket of tickets) this.#invited.delete(ticket)
      return tickets.slice(0, passed.size)
    }
    for (const [index, front] of fronts.entries()) {
      const { run, size } = front
      const cancel = cancelOf(run)
      if (!cancel && run.end && 'error' in run.end) throw run.end.error
      const checks = cancel ? [cancel.result] : size === 1 && resultsOf(front, line)
      if (!checks) continue
      // A cancel is about the changesets that the run adds to the one below it.
      const from = fronts.slice(0, index).findLast((one) => one.size < size)?.size ?? 0
      for (const ticket of tickets.slice(from, size)) reject(ticket, checks)
      return []
    }
    return undefined
  }

  /** Ends the runs that a failure has made useless, and uses the room that there is. */
  async #fill(line: Line): Promise<void> {
    const failing = this.#fronts(line).find((front) => resultsOf(front, line)?.some(({ passed }) => !passed))?.size
    for (const { run, size, without } of this.#placed(line)) {
      const isUseless = without === undefined ? size > (failing ?? size) : without >= (failing ?? 0)
      if (isUseless && !run.end) this.#runs.throwAway(run, 'A run below it has failed.')
    }
    for (const plan of nextRuns(line.tickets.length, failing, this.#placed(line), this.#room(line))) {
      const below = this.#fronts(line).findLast(({ size }) => size < plan.size)
      await this.#runs.start(line, plan, below?.size ?? 0)
    }
    const own = failing ?? this.#fronts(line)[0]?.size ?? 0
    const checked = Math.max(own, ...this.#placed(line).map(({ run, size }) => (run.end ? 0 : size)))
    for (const [index, ticket] of line.tickets.entries()) {
      if (!ticket.isLive) continue
      if (index < checked) showChecking(this.parts, ticket, index < own ? 'own' : 'onTop')
      else showBehind(this.parts, ticket)
    }
  }

  /** The runs that end at a changeset of this line, the shortest first. */
  #placed({ tickets }: Line): Placed[] {
    const placed = this.#runs.all().map((run) => ({
      run,
      size: tickets.indexOf(run.last) + 1,
      without: run.without && tickets.indexOf(run.without),
    }))
    return placed.filter(({ size }) => size > 0).toSorted((a, b) => a.size - b.size)
  }

  /** The runs of the line's first changesets, with none left out. */
  #fronts(line: Line): Placed[] {
    return this.#placed(line).filter(({ without }) => without === undefined)
  }

  #room(line: Line): number {
    const running = this.#runs
      .all()
      .filter(({ end, members }) => !end && members.some((one) => line.sharesBranchWith(one)))
    return this.parts.settings.current().gates_at_once - running.length
  }

  #newcomers(line: Line): Ticket[] {
    const inLine = new Set(line.tickets)
    const isNew = (ticket: Ticket): boolean => !inLine.has(ticket) && !this.#invited.has(ticket)
    return this.parts.queue.tickets().filter((ticket) => isNew(ticket) && line.sharesBranchWith(ticket))
  }

  #hasRoomForNewcomers(line: Line): boolean {
    return this.#room(line) > 0 && this.#newcomers(line).length > 0
  }
}

/** The results that count: a gate guards its own project, so not those of a project with nothing left to land. */
function resultsOf({ run: { end }, size }: Placed, { tickets }: Line): CheckResult[] | undefined {
  if (!end || 'error' in end) return undefined
  const projects = new Set<string | undefined>(tickets.slice(0, size).flatMap((ticket) => ticket.projects))
  return end.results.filter(({ project }) => projects.has(project))
}
