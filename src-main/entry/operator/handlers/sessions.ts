import type { Departures } from '../../../coordination/departures'
import type { Foundation } from '../../../coordination/foundation'
import { overlapPairs } from '../../../coordination/overlap-pairs'
import { sessionView } from '../../../coordination/sessions/session'
import type { LiveEdits } from '../../../projects/worktrees/edits/live-edits'
import type { Retirement } from '../../../projects/worktrees/retirement'
import type { Handlers } from '../dispatcher'

const ENDED_SESSIONS_LISTED = 200

interface Needs extends Foundation<'coordination' | 'agents'> {
  departures: Departures
  retirement: Retirement
  edits: LiveEdits
}

export function sessionHandlers({ coordination, agents, departures, retirement, edits }: Needs): Handlers {
  const { sessions, seen, mailbox } = coordination
  return {
    'sessions.list': ({ agent, limit }) => {
      const live = [...(agent === undefined ? sessions.live() : sessions.liveOf(agent))].toReversed()
      const ended = sessions.ended(agent, limit ?? ENDED_SESSIONS_LISTED)
      return [...live, ...ended].slice(0, limit).map(sessionView)
    },
    'sessions.get': ({ session }) => sessionView(sessions.get(session)),
    'sessions.told': ({ session }) => seen.told(session),
    'overlaps.list': ({ near, limit }) => overlapPairs(coordination, near, limit),
    'messages.send': ({ to, text }, { cause }) => {
      for (const agent of to.map((name) => agents.get(name))) mailbox.send(agent.name, text, cause)
    },
    'worktrees.list': () => retirement.list(),
    async 'sessions.restore'({ session }, { cause }) {
      const restored = await retirement.restore(session, cause)
      await edits.refresh(restored)
      return sessionView(sessions.current(restored))
    },
    'agents.leave': ({ name, connection }) => departures.leave(name, connection),
  }
}
