import type { AgentView } from '@shared/agents'
import type { ChangesetView } from '@shared/changesets'
import type { SessionView } from '@shared/sessions'
import type { UseQueryResult } from '@tanstack/react-query'
import { useMemo } from 'react'
import { useHostQuery } from '../api/hooks'
import { byUrgency, useOpenChangesets } from '../changesets/open-changesets'
import { byName } from '../ui/format'

/** An agent at a glance. */
export interface RosterEntry {
  name: string
  /** The status of its most pressing open changeset, or `working`, `idle`, `done`, `ready` or `revoked`. */
  state: string
  /** Missing for the checkout, and for an agent of another machine. */
  agent?: AgentView
  /** A live one if there is one, else its last. */
  session?: SessionView
  seenAt?: number
}

export function isLiveSession({ state }: SessionView): boolean {
  return state === 'active' || state === 'idle'
}

function stateOf(agent?: AgentView, session?: SessionView, open?: ChangesetView): string {
  if (agent?.revoked) return 'revoked'
  if (open) return open.status
  if (agent?.live_calls || session?.state === 'active') return 'working'
  if (!session) return 'ready'
  return session.state === 'ended' ? 'done' : 'idle'
}

function firstByAgent<Item extends { agent: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.toReversed().map((item) => [item.agent, item]))
}

export function useSessions(): UseQueryResult<SessionView[]> {
  return useHostQuery('sessions.list', {}, { on: ['session'] })
}

/** Every agent, in the order of their names, so that none moves while the operator looks. */
export function useRoster(): { query: UseQueryResult; roster: RosterEntry[] } {
  const query = useHostQuery('agents.list', {}, { on: ['agent', 'call'] })
  const sessions = useSessions().data
  const changesets = useOpenChangesets().data
  const roster = useMemo(() => {
    const agents = new Map(query.data?.map((agent) => [agent.name, agent]))
    const sessionOf = firstByAgent(sessions ?? [])
    const openOf = firstByAgent(changesets?.toSorted(byUrgency) ?? [])
    const others = (sessions ?? []).filter(isLiveSession).map(({ agent }) => agent)
    return [...new Set([...agents.keys(), ...others])].sort(byName).map((name) => {
      const [agent, session] = [agents.get(name), sessionOf.get(name)]
      const seenAt = Math.max(agent?.seen_at ?? 0, session?.active_at ?? 0) || undefined
      return { name, agent, session, seenAt, state: stateOf(agent, session, openOf.get(name)) }
    })
  }, [query.data, sessions, changesets])
  return { query, roster }
}

/** One line on what an agent has in hand. */
export function workOf({ session, agent }: RosterEntry): string {
  if (session) return session.title
  return agent?.seen_at === undefined ? 'Has not connected yet' : 'No task'
}
