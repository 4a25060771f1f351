import type { LoggedEvent } from '../events'
import { OPEN_STATUSES } from '../open-statuses'
import { type Happening, readEvent } from './happening'

export const MOST_STANDING = 20_000

export function endsSession({ kind }: Happening): boolean {
  return kind === 'session.ended' || kind === 'session.expired'
}

/** The state of a workspace, as a fold over its event log. Each item is the last event about it. */
export class Moment {
  /** Live sessions, by id. */
  readonly sessions = new Map<string, Happening>()
  /** Changesets that have neither landed nor been given up, by id. */
  readonly open = new Map<string, Happening>()
  /** Set while everything is paused. */
  pause: Happening | undefined
  lands = 0
  stops = 0

  advance(happening: Happening): void {
    const { kind, subject, session, changeset, status } = happening
    if (subject === 'pause') this.pause = kind === 'pause.began' ? happening : undefined
    if (subject === 'session' && session !== undefined) {
      if (endsSession(happening)) this.sessions.delete(session)
      else this.sessions.set(session, happening)
    }
    if (changeset === undefined || status === undefined) return
    if (status === 'landed') this.lands++
    if (status === 'stopped') this.stops++
    if (OPEN_STATUSES.includes(status)) this.open.set(changeset, happening)
    else this.open.delete(changeset)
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
  /** Of the last event that was added. */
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
