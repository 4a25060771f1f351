import type { Happening } from '@shared/event-kinds'
import { HOST, OPERATOR } from '@shared/events'
import { endsSession } from '@shared/timeline/moment'
import { byName } from '../../ui/format'

export interface Lane {
  agent: string
  happenings: Happening[]
}

/** An event belongs in the lane of the agent that it is about, or else in its actor's lane. */
export function laneOf({ data, actor }: Happening): string {
  return ('agent' in data && data.agent) || actor
}

export function buildLanes(log: readonly Happening[]): Lane[] {
  const lanes = new Map<string, Lane>()
  for (const happening of log) {
    const agent = laneOf(happening)
    const lane = lanes.get(agent)
    if (lane) lane.happenings.push(happening)
    else lanes.set(agent, { agent, happenings: [happening] })
  }
  const isAgent = ({ agent }: Lane): number => Number(agent !== OPERATOR && agent !== HOST)
  return [...lanes.values()].sort((a, b) => isAgent(a) - isAgent(b) || byName(a.agent, b.agent))
}

export interface Span {
  session: string
  title: string
  from: number
  /** Missing while the session is live. */
  to?: number
}

export function sessionSpans({ happenings }: Lane): Span[] {
  const spans: Span[] = []
  const live = new Map<string, Span>()
  for (const happening of happenings) {
    if (happening.subject !== 'session') continue
    const { session, title } = happening.data
    const span = live.get(session) ?? { session, title, from: happening.at }
    if (!live.has(session)) spans.push(span)
    live.set(session, span)
    if (!endsSession(happening)) continue
    span.to = happening.at
    live.delete(session)
  }
  return spans
}
