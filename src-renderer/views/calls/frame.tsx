import type { TrafficFrame } from '@shared/calls'
import { type ReactNode, useMemo } from 'react'
import { CodeBlock } from '../../ui/code'
import { formatBytes, formatClock, visible } from '../../ui/format'

export function frameClock({ at }: TrafficFrame): string {
  return `${formatClock(at)}.${String(at % 1000).padStart(3, '0')}`
}

export function frameTitle(frame: TrafficFrame): string {
  const way = frame.direction === 'in' ? 'Received' : 'Sent'
  return [way, frame.method && visible(frame.method), frameClock(frame), formatBytes(frame.bytes)]
    .filter(Boolean)
    .join(' · ')
}

function indented(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2)
  } catch {
    // A long frame has lost its end, and a refused request may never have been JSON.
    return text
  }
}

export function FrameText({ frame: { text } }: { frame: TrafficFrame }): ReactNode {
  return <CodeBlock json text={useMemo(() => indented(text), [text])} />
}
