import type { ReactNode } from 'react'
import { create } from 'zustand'
import { formatDuration, formatMoment, formatRelative } from './format'

/** The time, to the second. Every component that reads the clock is drawn again on the same tick. */
export const useClock = create(() => Date.now())
setInterval(() => document.hidden || useClock.setState(Date.now()), 1000)

export function RelativeTime({ at }: { at: number }): ReactNode {
  const text = useClock((now) => formatRelative(at, now))
  return (
    <time className="number" dateTime={new Date(at).toISOString()} title={formatMoment(at)}>
      {text}
    </time>
  )
}

/** Counts up until there is a `to`. */
export function Duration({ from, to }: { from: number; to?: number }): ReactNode {
  const text = useClock((now) => (to === undefined && now - from < 1000 ? '…' : formatDuration((to ?? now) - from)))
  return <span className="number">{text}</span>
}
