import { CHECKOUT } from '@shared/events'
import type { Notice } from '@shared/notices'
import { LRUCache } from 'lru-cache'
import type { Overlap } from '../../coordination/overlaps/overlap'
import { isOnlyTold, unseenStops } from '../../coordination/overlaps/stop-rule'
import { basesOf, type Changeset } from '../changesets/changeset'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'

// Far more than a result has room for. The changeset stops all the same.
const MAX_STOPS = 500
// Each is kept only until its land is answered.
const MAX_PASSED = 2000

function subjectOf({ commit, session, level, untrusted }: Notice): string {
  return commit ?? session ?? `${level} ${untrusted.other_path}`
}

function isAfter({ follows = [] }: Changeset, id: string | undefined): boolean {
  return follows.some(({ changeset }) => changeset === id)
}

/** The stop rule: a changeset does not land over an overlap that its agent has not seen. */
export class Admission {
  readonly #passed = new LRUCache<string, Overlap[]>({ max: MAX_PASSED })

  constructor(
    private readonly parts: Needs<
      'coordination' | 'machines' | 'settings' | 'edits' | 'changesets' | 'pullRequests' | 'clashes'
    >,
  ) {}

  get agentsMayForce(): boolean {
    return this.parts.settings.current().force === 'agent'
  }

  /** With `stop_on: conflict`, a conflict is answered before any stop. */
  get conflictsComeFirst(): boolean {
    return this.parts.settings.current().stop_on === 'conflict'
  }

  /** Call before judging changesets, so that no edit on disk is missed, however far behind the watcher is. */
  async catchUp(changesets: readonly Changeset[]): Promise<void> {
    const judged = changesets.filter(({ session, forced }) => session !== undefined && !forced)
    const names = new Set(judged.flatMap(({ parts }) => parts.map(({ project }) => project)))
    const projects = [...names].flatMap((name) => this.parts.coordination.targets.usable(name) ?? [])
    if (judged.length === 0) return
    const files = judged.flatMap((changeset) => changeset.files)
    // Changesets are judged one after another, and each would wait for git and the parser. An error shows again then.
    if (judged.length > 1) await Promise.allSettled(judged.map((one) => this.parts.clashes.readAhead(one)))
    await Promise.all([this.parts.edits.catchUp(files, projects), this.parts.machines.catchUp()])
  }

  /** Once a changeset has gone on to its checks, only a land can still stop it. */
  async stop(changeset: Changeset, wasChecked: boolean): Promise<Setback | undefined> {
    const found = changeset.forced ? [] : await this.#stops(changeset)
    const stops = wasChecked ? found.filter(({ commit }) => commit !== undefined) : found
    return stops.length > 0 ? { status: 'stopped', stopped_by: stops.slice(0, MAX_STOPS) } : undefined
  }

  /** The overlaps that would stop a changeset now: all, or only those that its session has not been shown. */
  async overlapsOf(changeset: Changeset, which: 'all' | 'unseen'): Promise<Notice[]> {
    const { overlaps, seen, notices, sessions } = this.parts.coordination
    const session = changeset.session !== undefined && sessions.find(changeset.session)
    if (!session) return []
    const found = await overlaps.ofFiles(session, changeset.files, basesOf(changeset))
    const others = found.filter(({ about }) => !this.#isOwnWork(changeset, about))
    if (others.length === 0) return []
    const { stop_on } = this.parts.settings.current()
    const onlyTold = others.filter((overlap) => isOnlyTold(stop_on, overlap))
    if (onlyTold.length > 0) this.#passed.set(changeset.id, onlyTold)
    return notices.describe(session, unseenStops(which === 'all' ? new Map() : seen.of(session), others))
  }

  /** What a landed changeset met without being stopped. Its files are no longer its session's, so no later look finds these. */
  takePassed(changeset: Changeset): Overlap[] {
    const { notices, sessions } = this.parts.coordination
    const passed = changeset.outcome.status === 'landed' ? this.#passed.get(changeset.id) : undefined
    const session = passed && sessions.find(changeset.session ?? '')
    if (!passed || !session) return []
    this.#passed.delete(changeset.id)
    return notices.untold(session, passed)
  }

  /** The edits that a changeset was taken from, the branch below its own, and what its agent sent before or after it do not stop it. */
  #isOwnWork(changeset: Changeset, about: Overlap['about']): boolean {
    if (about.agent === CHECKOUT) return changeset.source === 'checkout'
    if (this.parts.pullRequests.liesBelow(changeset, about.session)) return true
    if (about.agent !== changeset.agent) return false
    if (about.commit !== undefined) return isAfter(changeset, about.changeset)
    const later = this.parts.changesets.openOf(changeset.agent).filter((one) => isAfter(one, changeset.id))
    return later.some(({ session }) => session === about.session)
  }

  async #stops(changeset: Changeset): Promise<Notice[]> {
    if (!this.agentsMayForce) return this.overlapsOf(changeset, 'all')
    // Having been told of a stop does not lift it: that takes a decision, which is `force`.
    const stops = [...(changeset.outcome.stopped_by ?? []), ...(await this.overlapsOf(changeset, 'unseen'))]
    return [...new Map(stops.map((notice) => [subjectOf(notice), notice])).values()]
  }
}
