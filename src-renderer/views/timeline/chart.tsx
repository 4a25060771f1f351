import type { Happening } from '@shared/event-kinds'
import { SearchX } from 'lucide-react'
import { memo, type PointerEvent, type ReactNode } from 'react'
import { Named } from '../../ui/agent-name'
import { formatClock, formatMoment, visible } from '../../ui/format'
import { List } from '../../ui/list'
import { EmptyState } from '../../ui/states'
import { type Axis, percentOf, ticksOf } from './axis'
import { type Lane, sessionSpans } from './lanes'
import { toneOfHappening } from './story'

// A later tone is drawn over an earlier tone.
const TONES = ['neutral', 'info', 'ok', 'warn', 'danger'] as const
// Marks closer than this share of the axis would be drawn on each other.
const GRAIN = 5
const MOST_SPANS = 200
// About the radius of a mark.
const SNAP_PX = 5

/** The time of the mark that is drawn on top within `reach` of `at`, if there is one. */
function markNear({ happenings }: Lane, at: number, reach: number): number | undefined {
  const near = happenings.filter((each) => each.subject !== 'session' && Math.abs(each.at - at) <= reach)
  const rank = (happening: Happening): number => TONES.indexOf(toneOfHappening(happening))
  return near.toSorted((a, b) => rank(b) - rank(a) || Math.abs(a.at - at) - Math.abs(b.at - at))[0]?.at
}

/** One agent's sessions as bars, and its events as marks. A lane of any length is a few elements. */
const Track = memo(function Track({ lane, ...axis }: { lane: Lane; from: number; to: number }): ReactNode {
  const marks = new Map(TONES.map((tone) => [tone, new Set<number>()]))
  for (const happening of lane.happenings) {
    const x = percentOf(axis, happening.at)
    if (happening.subject !== 'session' && x >= 0 && x <= 100)
      marks.get(toneOfHappening(happening))?.add(Math.round(x * GRAIN) / GRAIN)
  }
  const spans = sessionSpans(lane).filter(({ from, to = Infinity }) => from <= axis.to && to >= axis.from)
  return (
    <div className="track">
      {spans.slice(-MOST_SPANS).map(({ session, title, from, to = axis.to }) => {
        const left = Math.max(0, percentOf(axis, from))
        const style = { left: `${left}%`, width: `${Math.min(100, percentOf(axis, to)) - left}%` }
        return <span key={`${session} ${from}`} className="track-span" style={style} title={visible(title)} />
      })}
      <svg viewBox="0 0 100 2" preserveAspectRatio="none" aria-hidden>
        {[...marks].map(
          ([tone, xs]) =>
            xs.size > 0 && <path key={tone} data-tone={tone} d={[...xs].map((x) => `M${x} 1v.001`).join('')} />,
        )}
      </svg>
    </div>
  )
})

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
  const scrub = (event: PointerEvent<HTMLElement>, lane: Lane): void => {
    if (event.buttons !== 1) return
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId)
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return
    const { left, width } = event.currentTarget.getBoundingClientRect()
    const msPerPixel = (axis.to - axis.from) / width
    const pointed = axis.from + (event.clientX - left) * msPerPixel
    onScrub(markNear(lane, pointed, SNAP_PX * msPerPixel) ?? Math.max(axis.from, Math.min(axis.to, pointed)))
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
          <span className="truncate">
            <Named text={lane.agent} />
          </span>
          {/* oxlint-disable-next-line jsx-a11y/no-static-element-interactions, jsx-a11y/click-events-have-key-events -- the ruler does the same by keyboard */}
          <div
            className="lane"
            onPointerDown={(event) => scrub(event, lane)}
            onPointerMove={(event) => scrub(event, lane)}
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
