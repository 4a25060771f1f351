import { BY_HOST } from '@shared/events'
import { rankOf } from '@shared/notices'
import type { EventLog } from '../../../base/store/event-log'
import type { Coordination } from '../../../coordination/coordination'
import type { Session } from '../../../coordination/sessions/session'

/** An edit can bring or end a conflict or a clash without changing anyone's paths. This says so in the event log. */
export class ConflictNews {
  /** By session and other session: the files and lines in conflict. */
  readonly #pairs = new Map<string, Map<string, string>>()

  constructor(
    private readonly coordination: Coordination,
    private readonly events: EventLog,
  ) {}

  async check(session: Session): Promise<void> {
    const now = new Map<string, string>()
    for (const { about, reasons } of await this.coordination.overlaps.withLiveWork(session, false)) {
      const conflicts = reasons.filter(({ level }) => rankOf(level) > rankOf('landed'))
      if (about.session !== undefined && conflicts.length > 0)
        now.set(about.session, JSON.stringify(conflicts.map(({ path, lines, name }) => [path, lines, name])))
    }
    if (!this.coordination.sessions.findLive(session.id)) return
    for (const other of new Set([...now.keys(), ...(this.#pairs.get(session.id)?.keys() ?? [])])) {
      const conflicts = now.get(other)
      if (conflicts === this.#pairs.get(session.id)?.get(other)) continue
      this.#set(session.id, other, conflicts)
      // The other side's lines are not known from here, so its next check counts as news too.
      this.#set(other, session.id, conflicts && '')
      const data = { session: session.id, agent: session.agent, other, conflict: conflicts !== undefined }
      this.events.append(BY_HOST, 'overlap.changed', data)
    }
  }

  forget({ id }: Session): void {
    for (const other of this.#pairs.get(id)?.keys() ?? []) this.#set(other, id, undefined)
    this.#pairs.delete(id)
  }

  #set(session: string, other: string, conflicts: string | undefined): void {
    const known = this.#pairs.get(session) ?? new Map<string, string>()
    if (conflicts === undefined) known.delete(other)
    else known.set(other, conflicts)
    if (known.size > 0) this.#pairs.set(session, known)
    else this.#pairs.delete(session)
  }
}
