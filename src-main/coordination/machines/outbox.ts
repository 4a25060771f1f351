import type { Coordination } from '../coordination'
import type { Land } from '../lands/lands'
import { changedFiles, type Session } from '../sessions/session'
import type { Entries, Entry } from './entries'
import type { Layout } from './layout'

/** The newest lands of each host. Older lands are still found in git, without their agent. */
export const LANDS_SHARED = 2000
// A session goes idle after ten minutes, so others need not hear of each call.
const ACTIVITY_STEP_MS = 60_000

/** This host's own work, and which of it the database does not have yet. */
export class Outbox {
  readonly #sessions = new Map<string, Session>()
  readonly #lands: Land[] = []
  readonly #publishedActivity = new Map<string, number>()

  constructor(private readonly coordination: Coordination) {}

  noteSession(session: Session): void {
    this.#sessions.set(session.id, session)
  }

  noteLand(land: Land): void {
    this.#lands.push(land)
  }

  noteActivity(): void {
    for (const session of this.#own())
      if (session.activeAt - (this.#publishedActivity.get(session.id) ?? 0) > ACTIVITY_STEP_MS)
        this.noteSession(session)
  }

  noteEverything(): void {
    this.#publishedActivity.clear()
    this.#sessions.clear()
    for (const session of this.#own()) this.noteSession(session)
    this.#lands.splice(0, Infinity, ...this.coordination.lands.own(LANDS_SHARED))
  }

  /** Empties the outbox. */
  take(layout: Layout, skewMs: number): Entries {
    const entries: Entries = new Map()
    for (const { commit, agent, session, title, taskKey, at, project } of this.#lands.splice(0)) {
      const remotes = layout.keysOf([project])
      if (remotes.length > 0)
        entries.set(commit, { kind: 'land', remotes, commit, agent, session, title, taskKey, at: at + skewMs })
    }
    for (const session of this.#sessions.values()) {
      if (session.ended) this.#publishedActivity.delete(session.id)
      else this.#publishedActivity.set(session.id, session.activeAt)
      entries.set(session.id, session.ended || session.unattended ? null : entryOf(session, layout, skewMs))
    }
    this.#sessions.clear()
    return entries
  }

  #own(): Session[] {
    return this.coordination.sessions.live().filter((session) => session.machine === undefined)
  }
}

/** Work in projects with no remote stays on this machine. */
function entryOf(session: Session, layout: Layout, skewMs: number): Entry | null {
  const { agent, task, taskKey, model, branch } = session
  const places = {
    paths: layout.placesOf(session.paths),
    claims: layout.placesOf(session.claims),
    folders: layout.placesOf(session.folders),
    changed: layout.placesOf(changedFiles(session)),
  }
  const remotes = [...new Set([...layout.keysOf(session.projects), ...Object.values(places).flatMap(Object.keys)])]
  if (remotes.length === 0) return null
  const times = { startedAt: session.startedAt + skewMs, activeAt: session.activeAt + skewMs }
  const byCommit = session.origin === 'commit'
  return { kind: 'session', remotes, agent, task, taskKey, model, branch, byCommit, ...places, ...times }
}
