import type { AgentView } from '@shared/agents'
import type { ChangesetView } from '@shared/changesets'
import { CHECKOUT } from '@shared/events'
import type { LaunchView } from '@shared/launches'
import { keyedTitle } from '@shared/sentences'
import type { SessionView } from '@shared/sessions'
import type { UseQueryResult } from '@tanstack/react-query'
import { useMemo } from 'react'
import { useHostQuery } from '../../api/hooks'
import { byName } from '../../ui/format'
import { byUrgency, useOpenChangesets } from '../changeset/open-changesets'
import { stateOfLaunch, useLaunches } from '../launch/launch-state'

/** An agent at a glance. */
export interface RosterEntry {
  name: string
  /** `unlanded` if it has gone and left work, or else its launch's state. Without a launch, the status of its most pressing open changeset, or `working`, `idle`, `unmerged`, `done`, `ready` or `revoked`. The checkout is `uncommitted`. */
  state: string
  /** Missing for the checkout, and for an agent of another machine. */
  agent?: AgentView
  /** The agent's live session, or else its last session. */
  session?: SessionView
  /** Its program, if Swarmdeck started it. */
  launch?: LaunchView
  seenAt?: number
}

export function isLiveSession({ state }: SessionView): boolean {
  return state === 'active' || state === 'idle'
}

function stateOf(agent?: AgentView, session?: SessionView, open?: ChangesetView, launch?: LaunchView): string {
  if (agent?.revoked) return 'revoked'
  if (session?.agent === CHECKOUT) return 'uncommitted'
  if (launch) return stateOfLaunch(launch)
  if (open) return open.status
  if (agent?.live_calls || session?.state === 'active') return 'working'
  if (!session) return 'ready'
  if (session.branch !== undefined) return 'unmerged'
  return session.state === 'ended' ? 'done' : 'idle'
}

function firstByAgent<Item extends { agent?: string }>(items: readonly Item[]): Map<Item['agent'], Item> {
  return new Map(items.toReversed().map((item) => [item.agent, item]))
}

export function useSessions(): UseQueryResult<SessionView[]> {
  return useHostQuery('sessions.list', {})
}

/** Every agent, in the order of their names, so that none moves while the operator looks. */
export function useRoster(): { query: UseQueryResult; roster: RosterEntry[] } {
  const query = useHostQuery('agents.list', {})
  const sessions = useSessions().data
  const changesets = useOpenChangesets().data
  const launches = useLaunches().data?.launches
  const tasks = useHostQuery('tasks.list', { statuses: ['unlanded'] }).data
  const roster = useMemo(() => {
    const unlanded = new Set(tasks?.flatMap(({ session }) => session ?? []))
    const agents = new Map(query.data?.map((agent) => [agent.name, agent]))
    const sessionOf = firstByAgent(sessions ?? [])
    const openOf = firstByAgent(changesets?.toSorted(byUrgency) ?? [])
    const launchOf = firstByAgent(launches?.toReversed() ?? [])
    const others = (sessions ?? []).filter(isLiveSession).map(({ agent }) => agent)
    return [...new Set([...agents.keys(), ...others])].sort(byName).map((name) => {
      const [agent, session, launch] = [agents.get(name), sessionOf.get(name), launchOf.get(name)]
      const seenAt = Math.max(agent?.seen_at ?? 0, session?.active_at ?? 0) || undefined
      const leftWork = session && !agent?.revoked && unlanded.has(session.session)
      const state = leftWork ? 'unlanded' : stateOf(agent, session, openOf.get(name), launch)
      return { name, agent, session, launch, seenAt, state }
    })
  }, [query.data, sessions, changesets, launches, tasks])
  return { query, roster }
}

/** One line on what an agent has in hand. */
export function workOf({ session, agent, launch }: RosterEntry): string {
  if (session?.agent === CHECKOUT) return 'Your own edits'
  if (session) return keyedTitle(session)
  if (launch) return launch.title
  return agent?.seen_at === undefined ? 'Has not connected yet' : 'No task'
}
