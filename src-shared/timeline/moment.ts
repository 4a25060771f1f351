import { type ChangesetStatus, changesetStatusSchema, HELD_STATUSES } from '../changesets'
import { type Happening, type HappeningOf, readEvent } from '../event-kinds'
import type { LoggedEvent } from '../events'

export const MOST_STANDING = 20_000

export function endsSession({ verb }: HappeningOf<'session'>): boolean {
  return verb === 'ended' || verb === 'expired'
}

/** The status that a changeset took, if that is what happened. */
export function statusTaken({ subject, verb }: Happening): ChangesetStatus | undefined {
  return subject === 'changeset' ? changesetStatusSchema.options.find((status) => status === verb) : undefined
}

/** The state of a workspace, as a fold over its event log. Each item is the last event about it. */
export class Moment {
  /** Live sessions, by id. */
  readonly sessions = new Map<string, HappeningOf<'session'>>()
  /** Changesets that have neither landed nor been given up, by id. */
  readonly open = new Map<string, Happening>()
  /** Set while everything is paused. */
  pause: Happening | undefined
  lands = 0
  stops = 0

  advance(happening: Happening): void {
    if (happening.subject === 'pause') this.pause = happening.verb === 'began' ? happening : undefined
    if (happening.subject === 'session') {
      if (endsSession(happening)) this.sessions.delete(happening.data.session)
      else this.sessions.set(happening.data.session, happening)
    }
    const status = statusTaken(happening)
    if (happening.subject !== 'changeset' || !status) return
    if (status === 'landed') this.lands++
    if (status === 'stopped') this.stops++
    if (HELD_STATUSES.includes(status)) this.open.set(happening.data.changeset, happening)
    else this.open.delete(happening.data.changeset)
  }

  /** The events that this state rests on, in order. They stand in for all that went before. */
  standing(): Happening[] {
    return [...this.sessions.values(), ...this.open.values(), ...(this.pause ? [this.pause] : [])].sort(
      (a, b) => a.seq - b.seq,
    )
  }
}

/** The state after the event `seq`. */
export function momentAt(log: readonly Happening[], seq: number): Moment {
  const moment = new Moment()
  for (const happening of log) {
    if (happening.seq > seq) break
    moment.advance(happening)
  }
  return moment
}

/** Folds events as they are stored, and gives back those that stand. */
export class StandingEvents {
  /** The seq of the last event that was added. */
  seq = 0
  readonly #moment = new Moment()
  readonly #sources = new WeakMap<Happening, LoggedEvent>()

  add(event: LoggedEvent): void {
    const happening = readEvent(event)
    this.#sources.set(happening, event)
    this.#moment.advance(happening)
    this.seq = event.seq
  }

  list(): LoggedEvent[] {
    return this.#moment
      .standing()
      .slice(-MOST_STANDING)
      .flatMap((happening) => this.#sources.get(happening) ?? [])
  }
}
