import type { CallRow } from '@shared/calls'
import { Repeat2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { CancelButton, isCancellable, stateOf } from '../../entities/call/call-state'
import { StatusBadge } from '../../ui/badge'
import { visible } from '../../ui/format'
import { Duration } from '../../ui/time'
import { TimeAxis, TimeBar } from './time-axis'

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
  const note = call.waiting_for ? `Waiting for ${call.waiting_for}` : call.status === 'error' && call.error?.message
  return (
    <>
      <span className="row calls-status">
        <StatusBadge bare status={stateOf(call)} />
      </span>
      <span className="truncate" title={call.agent}>
        {call.agent}
      </span>
      <span className="row soft" title={call.tool}>
        <span className="truncate">{visible(call.tool)}</span>
        {call.replay_of && <Repeat2 role="img" aria-label="A replay" />}
      </span>
      <span className="row">
        <span className="calls-summary grow truncate" title={summary}>
          {summary} {note && <span className="faint">{visible(note)}</span>}
        </span>
        {isCancellable(call) && <CancelButton ids={[call.id]} />}
      </span>
      <span className="number faint">
        <Duration from={call.started_at} to={call.ended_at} />
      </span>
      <TimeBar call={call} inSight={inSight} />
    </>
  )
}
