import type { Outcome } from '@shared/changesets'
import { CHECKOUT } from '@shared/events'
import type { Notice } from '@shared/notices'
import type { Pause } from '../../base/calls/pause'
import type { Settings } from '../../base/workspace/settings'
import type { Coordination } from '../../coordination/coordination'
import type { Machines } from '../../coordination/machines/machines'
import type { Overlap } from '../../coordination/overlaps/overlap'
import { unseenStops } from '../../coordination/overlaps/stop-rule'
import type { Session } from '../../coordination/sessions/session'
import type { LiveEdits } from '../../projects/worktrees/edits/live-edits'
import { basesOf, type Changeset, isHalfLanded } from '../changesets/changeset'
import type { Changesets } from '../changesets/changesets'

// Far more than a result has room for. The changeset stops all the same.
const MAX_STOPS = 500

function subjectOf({ commit, session, level, untrusted }: Notice): string {
  return commit ?? session ?? `${level} ${untrusted.other_path}`
}

function isAfter({ follows = [] }: Changeset, id: string | undefined): boolean {
  return follows.some(({ changeset }) => changeset === id)
}

interface AdmissionParts {
  coordination: Coordination
  machines: Machines
  settings: Settings
  pause: Pause
  edits: LiveEdits
  changesets: Changesets
}

/** Decides whether a changeset may go on to be built: the stop rule first, then pause and trust. */
export class Admission {
  readonly #parts: AdmissionParts
  /** A live session is kept here after it ends, with what it had been shown. */
  readonly #sessions = new WeakMap<Changeset, Session>()

  constructor(parts: AdmissionParts) {
    this.#parts = parts
  }

  get agentsMayForce(): boolean {
    return this.#parts.settings.current().force === 'agent'
  }

  sessionOf(changeset: Changeset): Session | undefined {
    if (changeset.session === undefined) return undefined
    const session = this.#sessions.get(changeset) ?? this.#parts.coordination.sessions.find(changeset.session)
    if (session) this.#sessions.set(changeset, session)
    return session
  }

  /** Call before judging these, so that no edit on disk is missed, however far behind the watcher is. */
  async catchUp(changesets: readonly Changeset[]): Promise<void> {
    const judged = changesets.filter(({ session, forced }) => session !== undefined && !forced)
    const names = new Set(judged.flatMap(({ parts }) => parts.map(({ project }) => project)))
    const projects = [...names].flatMap((name) => this.#parts.coordination.targets.usable(name) ?? [])
    if (judged.length === 0) return
    const files = judged.flatMap((changeset) => changeset.files)
    await Promise.all([this.#parts.edits.catchUp(files, projects), this.#parts.machines.catchUp()])
  }

  /** The outcome that keeps it from landing now, if any. From here on, its files count among its session's paths. */
  async judge(changeset: Changeset, wasAdmitted: boolean): Promise<Outcome | undefined> {
    const session = this.sessionOf(changeset)
    if (session && !session.pending?.has(changeset.id))
      this.#parts.coordination.sessions.setPending(session, changeset.id, changeset.files)
    if (isHalfLanded(changeset)) return undefined
    const found = changeset.forced ? [] : await this.#stops(changeset)
    const stops = wasAdmitted ? found.filter(({ level }) => level === 'landed') : found
    if (stops.length > 0) return { status: 'stopped', stopped_by: stops.slice(0, MAX_STOPS) }
    return this.hold()
  }

  /** What holds every land at present. */
  hold(): Outcome | undefined {
    if (this.#parts.pause.paused)
      return { status: 'waiting', waiting_for: 'pause', reason: 'The operator has paused all lands.' }
    if (!this.#parts.settings.awaitsTrust()) return undefined
    return { status: 'waiting', waiting_for: 'trust', reason: 'The operator has not trusted swarmdeck.yaml yet.' }
  }

  /** The overlaps that would stop it now: all of them, or only those that its session has not been shown. */
  async overlapsOf(changeset: Changeset, which: 'all' | 'unseen'): Promise<Notice[]> {
    const { overlaps, seen, notices } = this.#parts.coordination
    const session = this.sessionOf(changeset)
    if (!session) return []
    const found = await overlaps.ofFiles(session, changeset.files, basesOf(changeset))
    const others = found.filter(({ about }) => !this.#isOwnWork(changeset, about))
    if (others.length === 0) return []
    return notices.describe(session, unseenStops(which === 'all' ? new Map() : seen.of(session), others))
  }

  /** The edits that a changeset was taken from, and what its agent sent before or after it, do not stop it. */
  #isOwnWork(changeset: Changeset, about: Overlap['about']): boolean {
    if (about.agent === CHECKOUT) return changeset.source === 'checkout'
    if (about.agent !== changeset.agent) return false
    if (about.commit !== undefined) return isAfter(changeset, about.changeset)
    const later = this.#parts.changesets.openOf(changeset.agent).filter((one) => isAfter(one, changeset.id))
    return later.some(({ session }) => session === about.session)
  }

  async #stops(changeset: Changeset): Promise<Notice[]> {
    if (!this.agentsMayForce) return this.overlapsOf(changeset, 'all')
    // Having been told of a stop does not lift it: that takes a decision, which is `force`.
    const stops = [...(changeset.outcome.stopped_by ?? []), ...(await this.overlapsOf(changeset, 'unseen'))]
    return [...new Map(stops.map((notice) => [subjectOf(notice), notice])).values()]
  }
}
