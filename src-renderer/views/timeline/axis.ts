/** The stretch of time in sight. */
export interface Axis {
  from: number
  to: number
}

/** Where a time lies on the axis, from 0 to 100 if it is in sight. */
export function percentOf({ from, to }: Axis, at: number): number {
  return (100 * (at - from)) / (to - from)
}

const STEPS_S = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200, 86_400]
const MOST_TICKS = 7
// The share of the axis that a label needs to its right.
const LABEL = 0.1

/** Round times to label the axis with. */
export function ticksOf({ from, to }: Axis): number[] {
  const least = (to - from) / MOST_TICKS
  const step = STEPS_S.map((seconds) => seconds * 1000).find((ms) => ms >= least) ?? Math.ceil(least / 864e5) * 864e5
  const first = Math.ceil(from / step) * step
  return Array.from(
    { length: Math.floor((to - (to - from) * LABEL - first) / step) + 1 },
    (_, index) => first + index * step,
  )
}

const SHORTEST_MS = 2000
// Room at both ends, so that the first and the last mark are whole.
const MARGIN = 0.015

/** At most `spanMs` of `whole`, up to its end; or around `cursor`, if that lies before. */
export function axisOf(whole: Axis, spanMs: number, cursor = whole.to): Axis {
  const length = Math.max(SHORTEST_MS, Math.min(spanMs, whole.to - whole.from))
  // Going back by whole lengths keeps the axis still while the cursor moves within it.
  const pages = Math.max(0, Math.ceil((whole.to - cursor) / length - 1 - MARGIN))
  const from = Math.max(whole.from, whole.to - (pages + 1) * length)
  return { from: from - length * MARGIN, to: from + length * (1 + MARGIN) }
}
