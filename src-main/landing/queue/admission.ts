import { CHECKOUT } from '@shared/events'
import type { Notice } from '@shared/notices'
import type { Overlap } from '../../coordination/overlaps/overlap'
import { unseenStops } from '../../coordination/overlaps/stop-rule'
import { basesOf, type Changeset } from '../changesets/changeset'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'

// Far more than a result has room for. The changeset stops all the same.
const MAX_STOPS = 500

function subjectOf({ commit, session, level, untrusted }: Notice): string {
  return commit ?? session ?? `${level} ${untrusted.other_path}`
}

function isAfter({ follows = [] }: Changeset, id: string | undefined): boolean {
  return follows.some(({ changeset }) => changeset === id)
}

/** The stop rule: a changeset does not land over an overlap that its agent has not seen. */
export class Admission {
  constructor(private readonly parts: Needs<'coordination' | 'machines' | 'settings' | 'edits' | 'changesets'>) {}

  get agentsMayForce(): boolean {
    return this.parts.settings.current().force === 'agent'
  }

  /** Call before judging changesets, so that no edit on disk is missed, however far behind the watcher is. */
  async catchUp(changesets: readonly Changeset[]): Promise<void> {
    const judged = changesets.filter(({ session, forced }) => session !== undefined && !forced)
    const names = new Set(judged.flatMap(({ parts }) => parts.map(({ project }) => project)))
    const projects = [...names].flatMap((name) => this.parts.coordination.targets.usable(name) ?? [])
    if (judged.length === 0) return
    const files = judged.flatMap((changeset) => changeset.files)
    await Promise.all([this.parts.edits.catchUp(files, projects), this.parts.machines.catchUp()])
  }

  /** Once a changeset has gone on to its checks, only a land can still stop it. */
  async stop(changeset: Changeset, wasChecked: boolean): Promise<Setback | undefined> {
    const found = changeset.forced ? [] : await this.#stops(changeset)
    const stops = wasChecked ? found.filter(({ level }) => level === 'landed') : found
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
    return notices.describe(session, unseenStops(which === 'all' ? new Map() : seen.of(session), others))
  }

  /** The edits that a changeset was taken from, and what its agent sent before or after it, do not stop it. */
  #isOwnWork(changeset: Changeset, about: Overlap['about']): boolean {
    if (about.agent === CHECKOUT) return changeset.source === 'checkout'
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
