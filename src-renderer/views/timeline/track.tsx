import { memo, type ReactNode } from 'react'
import { visible } from '../../ui/format'
import { percentOf } from './axis'
import { type Lane, sessionSpans } from './lanes'
import { toneOfHappening } from './story'

// A later tone is drawn over an earlier tone.
const TONES = ['neutral', 'info', 'ok', 'warn', 'danger'] as const
// Marks closer than this share of the axis would be drawn on each other.
const GRAIN = 5
const MOST_SPANS = 200

/** One agent's sessions as bars, and its events as marks. A lane of any length is a few elements. */
export const Track = memo(function Track({ lane, ...axis }: { lane: Lane; from: number; to: number }): ReactNode {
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
