import { SearchX } from 'lucide-react'
import type { PointerEvent, ReactNode } from 'react'
import { formatClock, formatMoment } from '../../ui/format'
import { List } from '../../ui/list'
import { EmptyState } from '../../ui/states'
import { type Axis, percentOf, ticksOf } from './axis'
import type { Lane } from './lanes'
import { Track } from './track'

interface ChartProps {
  lanes: readonly Lane[]
  axis: Axis
  at: number
  onScrub: (at: number) => void
  /** The arrow keys go from event to event. */
  onStep: (events: number) => void
  selected?: string
  onSelect: (agent: string | undefined) => void
}

const STEPS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }

export function Chart({ lanes, axis, at, onScrub, onStep, selected, onSelect }: ChartProps): ReactNode {
  const scrub = (event: PointerEvent<HTMLElement>): void => {
    if (event.buttons !== 1) return
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId)
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return
    const { left, width } = event.currentTarget.getBoundingClientRect()
    onScrub(axis.from + Math.max(0, Math.min(1, (event.clientX - left) / width)) * (axis.to - axis.from))
  }
  const playhead = <i className="playhead" style={{ left: `${percentOf(axis, at)}%` }} />
  const ruler = (
    <>
      <span>Agent</span>
      <div className="ruler">
        {ticksOf(axis).map((tick) => (
          <span key={tick} style={{ left: `${percentOf(axis, tick)}%` }} title={formatMoment(tick)}>
            {formatClock(tick)}
          </span>
        ))}
        {playhead}
        <input
          type="range"
          aria-label="Moment"
          aria-valuetext={formatMoment(at)}
          min={Math.floor(axis.from)}
          max={Math.ceil(axis.to)}
          value={at}
          onChange={(event) => onScrub(event.target.valueAsNumber)}
          // The view's keys do not reach into a field, so the focus does not stay after a drag.
          onPointerUp={(event) => event.currentTarget.blur()}
          onKeyDown={(event) => {
            const step = STEPS[event.key]
            if (step === undefined) return
            event.preventDefault()
            onStep(step)
          }}
        />
      </div>
    </>
  )
  return (
    <List
      label="Lanes"
      className="lanes"
      items={lanes}
      keyOf={({ agent }) => agent}
      rowHeight={26}
      columns="6.5rem minmax(0, 1fr)"
      header={ruler}
      selected={selected}
      onSelect={onSelect}
      empty={<EmptyState icon={SearchX} title="No agent matches" />}
    >
      {(lane) => (
        <>
          <span className="truncate">{lane.agent}</span>
          {/* oxlint-disable-next-line jsx-a11y/no-static-element-interactions, jsx-a11y/click-events-have-key-events -- the ruler does the same by keyboard */}
          <div
            className="lane"
            onPointerDown={scrub}
            onPointerMove={scrub}
            onClick={(event) => event.stopPropagation()}
          >
            <Track lane={lane} {...axis} />
            {playhead}
          </div>
        </>
      )}
    </List>
  )
}
