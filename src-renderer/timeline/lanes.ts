import { HOST, OPERATOR } from '@shared/events'
import type { Happening } from '@shared/timeline/happening'
import { endsSession } from '@shared/timeline/moment'
import { byName } from '../ui/format'

export interface Lane {
  agent: string
  happenings: Happening[]
}

/** The lane that an event belongs in: that of the agent it is about, else that of whoever caused it. */
export function laneOf({ agent, actor }: Happening): string {
  return agent ?? actor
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
  title?: string
  from: number
  /** Missing while it is live. */
  to?: number
}

export function sessionSpans({ happenings }: Lane): Span[] {
  const spans: Span[] = []
  const live = new Map<string, Span>()
  for (const happening of happenings) {
    const { subject, session, title, at } = happening
    if (subject !== 'session' || session === undefined) continue
    const span = live.get(session) ?? { session, title, from: at }
    if (!live.has(session)) spans.push(span)
    live.set(session, span)
    if (!endsSession(happening)) continue
    span.to = at
    live.delete(session)
  }
  return spans
}
