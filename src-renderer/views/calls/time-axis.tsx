import type { CallRow } from '@shared/calls'
import type { ReactNode } from 'react'
import { stateOf } from '../../entities/call/call-state'
import { toneOf } from '../../ui/badge'
import { formatClock, formatDuration } from '../../ui/format'
import { useNow } from '../../ui/time'

const SHORTEST_AXIS_MS = 100

/** The axis spans the rows in sight, so it stays readable whether they took a millisecond or an hour. */
function useAxis(inSight: readonly CallRow[]): { from: number; span: number } {
  const now = useNow()
  const from = Math.min(...inSight.map((call) => call.started_at))
  const to = Math.max(...inSight.map((call) => call.ended_at ?? Math.max(now, call.active_at)))
  return { from, span: Math.max(SHORTEST_AXIS_MS, to - from) }
}

export function TimeAxis({ inSight }: { inSight: readonly CallRow[] }): ReactNode {
  const { from, span } = useAxis(inSight)
  return (
    <span className="calls-time calls-axis number">
      {inSight.length > 0 && (
        <>
          <span>{formatClock(from)}</span>
          <span>+{formatDuration(span)}</span>
        </>
      )}
    </span>
  )
}

export function TimeBar({ call, inSight }: { call: CallRow; inSight: readonly CallRow[] }): ReactNode {
  const { from, span } = useAxis(inSight)
  const percent = (at: number): number => Math.max(0, Math.min(100, ((at - from) / span) * 100))
  const left = percent(call.started_at)
  const width = percent(call.ended_at ?? Infinity) - left
  return (
    <span className="calls-time calls-track" title={`Began at ${formatClock(call.started_at)}`}>
      <span data-tone={toneOf(stateOf(call))} style={{ left: `${left}%`, width: `${width}%` }} />
    </span>
  )
}
