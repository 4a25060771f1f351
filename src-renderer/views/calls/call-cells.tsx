import type { CallRow } from '@shared/calls'
import { Repeat2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { CancelButton, isCancellable, stateOf } from '../../entities/call/call-state'
import { Named } from '../../ui/agent-name'
import { stateLabel, StatusBadge, toneOf } from '../../ui/badge'
import { formatClock, formatDuration, visible } from '../../ui/format'
import { Duration, useClock } from '../../ui/time'

const SHORTEST_AXIS_MS = 100

/** The axis spans the rows in sight, so it stays readable whether they took a millisecond or an hour. */
function useAxis(inSight: readonly CallRow[]): { from: number; span: number } {
  const now = useClock()
  const from = Math.min(...inSight.map((call) => call.started_at))
  const to = Math.max(...inSight.map((call) => call.ended_at ?? Math.max(now, call.active_at)))
  return { from, span: Math.max(SHORTEST_AXIS_MS, to - from) }
}

function TimeAxis({ inSight }: { inSight: readonly CallRow[] }): ReactNode {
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

function TimeBar({ call, inSight }: { call: CallRow; inSight: readonly CallRow[] }): ReactNode {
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

export function CallHeader({ inSight }: { inSight: readonly CallRow[] }): ReactNode {
  return (
    <>
      <span>Status</span>
      <span>Agent</span>
      <span>Tool</span>
      <span className="calls-summary">Summary</span>
      <span className="number">Time</span>
      <TimeAxis inSight={inSight} />
    </>
  )
}

export function CallCells({ call, inSight }: { call: CallRow; inSight: readonly CallRow[] }): ReactNode {
  const summary = visible(call.summary)
  const state = stateLabel(stateOf(call))
  const note = call.waiting_for ? `Waiting for ${call.waiting_for}` : call.status === 'error' && call.error?.message
  return (
    <>
      <span className="row calls-status" title={state}>
        <StatusBadge bare status={stateOf(call)} label={<span className="truncate">{state}</span>} />
      </span>
      <span className="truncate" title={call.agent}>
        <Named text={call.agent} />
      </span>
      <span className="row soft" title={call.tool}>
        <span className="truncate">{visible(call.tool)}</span>
        {call.replay_of && <Repeat2 role="img" aria-label="A replay" />}
      </span>
      <span className="row">
        <span className="calls-summary grow truncate" title={summary}>
          <Named text={summary} /> {note && <span className="faint">{visible(note)}</span>}
        </span>
        {isCancellable(call) && <CancelButton ids={[call.id]} />}
      </span>
      <span className="number faint">
        {call.status === 'interrupted' ? (
          <span title="The host died, so its end is not known">–</span>
        ) : (
          <Duration from={call.started_at} to={call.ended_at} />
        )}
      </span>
      <TimeBar call={call} inSight={inSight} />
    </>
  )
}
