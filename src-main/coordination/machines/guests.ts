import { isDeepStrictEqual } from 'node:util'
import type { MachineView } from '@shared/api/sync'
import type { Coordination } from '../coordination'
import type { Session } from '../sessions/session'
import { newSession } from '../sessions/tasks'
import type { Store } from '../../base/store/database'
import type { Peer, SessionEntry } from './entries'
import type { Layout } from './layout'

type Work = Pick<Session, 'task' | 'model' | 'paths' | 'claims' | 'folders' | 'edited' | 'projects'>

export interface Reading {
  peers: readonly Peer[]
  layout: Layout
  skewMs: number
  /** The database has only just come back, so a lease that has run out says nothing about its host. */
  lenient: boolean
}

/** Other hosts' sessions and lands, among this host's own. Their agents are called NAME@MACHINE. */
export class Guests {
  readonly #hosts = new Map<string, { machine: string; sessions: Map<string, Session> }>()

  constructor(
    private readonly store: Store,
    private readonly coordination: Coordination,
  ) {}

  machines(): MachineView[] {
    return [...this.#hosts].map(([host, { machine, sessions }]) => ({ host, machine, sessions: sessions.size }))
  }

  async admit(reading: Reading): Promise<void> {
    const live = reading.peers.filter((peer) => peer.live)
    for (const peer of reading.peers) this.#recordLands(peer, reading)
    for (const peer of live) await this.#update(peer, reading)
    for (const [host, { sessions }] of reading.lenient ? [] : this.#hosts) {
      if (live.some((peer) => peer.host === host)) continue
      this.store.transaction(() => sessions.forEach((session) => this.#end(session, 'expired')))
      this.#hosts.delete(host)
    }
  }

  #recordLands({ machine, entries }: Peer, { layout, skewMs }: Reading): void {
    const { lands } = this.coordination
    const news = [...entries.values()].filter((entry) => entry?.kind === 'land').filter((one) => !lands.of(one.commit))
    if (news.length === 0) return
    this.store.transaction(() => {
      for (const { kind: _, remotes, agent, at, ...land } of news) {
        const [project] = layout.namesOf(remotes)
        if (project) lands.record({ ...land, project, machine, agent: `${agent}@${machine}`, at: at - skewMs })
      }
    })
  }

  async #update({ host, machine, whole, entries }: Peer, { layout, skewMs }: Reading): Promise<void> {
    const sessions = this.#hosts.get(host)?.sessions ?? new Map<string, Session>()
    this.#hosts.set(host, { machine, sessions })
    const fresh = new Map<string, Session>()
    for (const [key, entry] of entries) {
      if (entry?.kind !== 'session') continue
      const work = await workOf(entry, layout)
      if (work.projects.length === 0) continue
      const { taskKey, branch, byCommit, startedAt, activeAt } = entry
      // A checkout's session is named for its folder, which another machine may have too.
      const names = { id: key.startsWith('ses_checkout') ? `${key}_${host}` : key, agent: `${entry.agent}@${machine}` }
      const times = { startedAt: startedAt - skewMs, activeAt: activeAt - skewMs }
      fresh.set(key, newSession({ origin: 'guest', machine, taskKey, branch, byCommit, ...names, ...work, ...times }))
    }
    if (!whole && entries.size === 0) return
    this.store.transaction(() => {
      for (const key of whole ? [...sessions.keys()] : entries.keys()) {
        const known = sessions.get(key)
        if (!known || known.agent === fresh.get(key)?.agent) continue
        this.#end(known, 'ended')
        sessions.delete(key)
      }
      for (const [key, session] of fresh) this.#place(sessions, key, session)
    })
  }

  #place(ofHost: Map<string, Session>, key: string, session: Session): void {
    const { sessions } = this.coordination
    const cause = { actor: session.agent }
    const known = sessions.findLive(session.id)
    if (known && ofHost.has(key)) {
      sessions.noteActivity(known, session.activeAt)
      if (!isDeepStrictEqual(workIn(known), workIn(session))) sessions.update(known, workIn(session), cause)
    } else if (!known) {
      // Two hosts that were started from one backup both own this session, and then it is no guest here.
      ofHost.set(key, session)
      sessions.begin(session, cause)
    }
  }

  #end(session: Session, state: 'ended' | 'expired'): void {
    this.coordination.sessions.end(session, { actor: session.agent }, state)
  }
}

function workIn({ task, model, paths, claims, folders, edited, projects }: Session): Work {
  return { task, model, paths, claims, folders, edited, projects }
}

async function workOf(entry: SessionEntry, layout: Layout): Promise<Work> {
  return {
    task: entry.task,
    model: entry.model,
    paths: await layout.pathsAt(entry.paths),
    claims: await layout.pathsAt(entry.claims),
    folders: await layout.pathsAt(entry.folders),
    edited: await layout.pathsAt(entry.changed),
    projects: layout.namesOf(entry.remotes),
  }
}
