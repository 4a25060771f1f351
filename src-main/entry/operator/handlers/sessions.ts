import { Failure } from '@shared/failure'
import { firstAndRest } from '@shared/sentences'
import { cleanPath } from '../../../base/workspace/clean-path'
import type { Departures } from '../../../coordination/departures'
import type { Foundation } from '../../../coordination/foundation'
import { overlapPairs } from '../../../coordination/overlap-pairs'
import { sessionView } from '../../../coordination/sessions/session'
import type { ConflictForecast } from '../../../landing/conflict-forecast'
import type { LiveEdits } from '../../../projects/worktrees/edits/live-edits'
import type { Restoration } from '../../../projects/worktrees/restoration'
import type { Retirement } from '../../../projects/worktrees/retirement'
import type { Automations } from '../../../supervision/automations/automations'
import type { LaunchTable } from '../../../supervision/launching/launch-table'
import type { Launches } from '../../../supervision/launching/launches'
import type { Handlers } from '../dispatcher'

const ENDED_SESSIONS_LISTED = 200

interface Needs extends Foundation<'coordination' | 'agents'> {
  departures: Departures
  retirement: Retirement
  restoration: Restoration
  edits: LiveEdits
  forecast: ConflictForecast
  launches: Launches
  table: LaunchTable
  automations: Automations
}

export function sessionHandlers(needs: Needs): Handlers {
  const { coordination, agents, departures, retirement, restoration, edits, launches, table, automations } = needs
  const { sessions, seen, mailbox } = coordination
  const mayComeBack = (agent: string): boolean =>
    sessions.liveOf(agent).length > 0 || automations.find(agent) !== undefined
  return {
    'sessions.list': ({ agent, limit }) => {
      const live = [...(agent === undefined ? sessions.live() : sessions.liveOf(agent))].toReversed()
      const ended = sessions.ended(agent, limit ?? ENDED_SESSIONS_LISTED)
      return [...live, ...ended].slice(0, limit).map(sessionView)
    },
    'sessions.get': ({ session }) => sessionView(sessions.get(session)),
    'sessions.told': ({ session }) => seen.told(session),
    'overlaps.list': ({ near, limit }) => overlapPairs(coordination, near, limit),
    'overlaps.meeting': ({ sessions: ids, path }) =>
      needs.forecast.meeting(
        ids.map((id) => sessions.get(id)),
        cleanPath(path),
      ),
    'messages.send': ({ to, text }, { cause }) => {
      const names = to.map((name) => agents.get(name).name)
      const gone = names.filter((name) => agents.isSignedOut(name) && !mayComeBack(name))
      const readers = names.filter((name) => !gone.includes(name))
      if (readers.length === 0) {
        const hint = 'Continue the task with your message instead.'
        throw new Failure('agent_gone', `Nothing was sent: ${firstAndRest(gone)} will not run again.`, { hint })
      }
      for (const name of readers) mailbox.send(name, text, cause)
      const away = readers.filter((name) => agents.isGone(name))
      return { ...(away.length > 0 && { away }), ...(gone.length > 0 && { gone }) }
    },
    async 'sessions.end'({ session: id }, { cause }) {
      const session = sessions.get(id)
      if (session.origin === 'guest') throw new Failure('not_ours', `The session ${id} is not an agent's of this host.`)
      if (session.ended) throw new Failure('session_ended', `The session ${id} has ${session.ended.state} already.`)
      const programs = table.list().filter((launch) => launch.session === id && launch.state !== 'exited')
      await launches.stop(
        programs.map(({ launch }) => launch),
        cause,
      )
      sessions.end(session, cause)
      return { session: id, saved: (await retirement.remainsOf(session)).savedRef !== undefined }
    },
    'worktrees.list': () => retirement.list(),
    async 'sessions.restore'({ session }, { cause }) {
      const restored = await restoration.restore(session, cause)
      await edits.refresh(restored)
      return sessionView(sessions.current(restored))
    },
    'agents.leave': ({ name, connection }) => departures.leave(name, connection),
  }
}
