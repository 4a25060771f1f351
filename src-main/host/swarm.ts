import type { Coordination } from '../coordination/coordination'
import { overlapPairs } from '../coordination/overlap-pairs'
import { sessionView } from '../coordination/sessions/session'
import { contextTool } from '../entry/tools/swarm/context'
import { othersTools } from '../entry/tools/swarm/others'
import { noticeRider } from '../entry/tools/swarm/rider'
import type { NoticeRider } from '../entry/tools/tool'
import type { Core } from './core'
import type { History } from './history'
import type { Part } from './part'

const TIDY_MS = 60_000
const ENDED_SESSIONS_LISTED = 200

export interface SwarmPart extends Part {
  coordination: Coordination
  history: History
  rider: NoticeRider
}

/** Sessions, notices and messages. */
export function wireSwarm(core: Core, coordination: Coordination, history: History): SwarmPart {
  const { sessions, seen, mailbox } = coordination
  const closing = new AbortController()
  let tidying = Promise.resolve()
  const tidy = (): void => {
    tidying = tidying
      .then(() => coordination.tidy(closing.signal))
      .catch((error) => core.log.error('Old sessions could not be tidied.', error))
  }
  const timer = setInterval(tidy, TIDY_MS).unref()

  return {
    coordination,
    history,
    rider: noticeRider(coordination),
    tools: [contextTool(sessions, history.packs), ...othersTools(coordination, core.agents)],
    handlers: {
      'sessions.list': ({ agent, limit }) => {
        const live = [...(agent === undefined ? sessions.live() : sessions.liveOf(agent))].toReversed()
        const ended = sessions.ended(agent, limit ?? ENDED_SESSIONS_LISTED)
        return [...live, ...ended].slice(0, limit).map(sessionView)
      },
      'sessions.get': ({ session }) => sessionView(sessions.get(session)),
      'sessions.told': ({ session }) => seen.told(session),
      'overlaps.list': ({ near, limit }) => overlapPairs(coordination, near, limit),
      'messages.send': ({ to, text }, { cause }) => {
        for (const agent of to.map((name) => core.agents.get(name))) mailbox.send(agent.name, text, cause)
        return {}
      },
    },
    async start() {
      await coordination.targets.start()
      tidy()
    },
    async close() {
      clearInterval(timer)
      closing.abort()
      await tidying
      sessions.saveActivity()
    },
  }
}
