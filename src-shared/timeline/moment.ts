import { OPEN_STATUSES } from '../open-statuses'
import type { Happening } from './happening'

/** The state of a workspace after some event. Each item is the last event about it. */
export interface Moment {
  /** Live sessions, by id. */
  sessions: Map<string, Happening>
  /** Changesets that have neither landed nor been given up, by id. */
  open: Map<string, Happening>
  lands: number
  stops: number
  paused: boolean
}

export function endsSession({ kind }: Happening): boolean {
  return kind === 'session.ended' || kind === 'session.expired'
}

function advance(moment: Moment, happening: Happening): void {
  const { kind, subject, session, changeset, status } = happening
  if (subject === 'pause') moment.paused = kind === 'pause.began'
  if (subject === 'session' && session !== undefined) {
    if (endsSession(happening)) moment.sessions.delete(session)
    else moment.sessions.set(session, happening)
  }
  if (changeset === undefined || status === undefined) return
  if (status === 'landed') moment.lands++
  if (status === 'stopped') moment.stops++
  if (OPEN_STATUSES.includes(status)) moment.open.set(changeset, happening)
  else moment.open.delete(changeset)
}

/** The fold over the log, up to and including the event `seq`. */
export function momentAt(log: readonly Happening[], seq: number): Moment {
  const moment: Moment = { sessions: new Map(), open: new Map(), lands: 0, stops: 0, paused: false }
  for (const happening of log) {
    if (happening.seq > seq) break
    advance(moment, happening)
  }
  return moment
}

/** Drops all but the last `count` events, and keeps those older ones that the state after them still rests on. */
export function trimLog(log: readonly Happening[], count: number): readonly Happening[] {
  const old = log.slice(0, Math.max(0, log.length - count))
  const { sessions, open, paused } = momentAt(old, Infinity)
  const standing = new Set([...sessions.values(), ...open.values()])
  const pause = paused && old.findLast(({ subject }) => subject === 'pause')
  return [
    ...old.filter((happening) => standing.has(happening) || happening === pause).slice(-count),
    ...log.slice(old.length),
  ]
}
