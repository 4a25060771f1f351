import { type ReactNode, useState } from 'react'
import { useHostQuery } from '../../api/hooks'
import { useRunTime } from '../../entities/exported-run'
import type { Tone } from '../../ui/badge'
import { Segmented } from '../../ui/fields'
import { formatClock, formatCount } from '../../ui/format'
import { Section } from '../../ui/layout'

const BARS = 60
const BUCKET_MS = { '5 min': 5000, '1 h': 60_000, '24 h': 1_440_000 }
type Span = keyof typeof BUCKET_MS
const SPANS = { '5 min': '5 min', '1 h': '1 h', '24 h': '24 h' }

interface ChartProps {
  name: string
  tone: Tone
  since: number
  bucketMs: number
  counts: { at: number; count: number }[]
  note?: string
}

function Chart({ name, tone, since, bucketMs, counts, note }: ChartProps): ReactNode {
  const [pointed, setPointed] = useState<number>()
  const byTime = new Map(counts.map(({ at, count }) => [at, count]))
  const bars = Array.from({ length: BARS }, (_, index) => byTime.get(since + index * bucketMs) ?? 0)
  const total = bars.reduce((sum, count) => sum + count)
  // A single event is a low bar, and no peak.
  const highest = Math.max(4, ...bars)
  return (
    <div className="card chart" data-tone={tone} role="group" aria-label={name}>
      <p className="row">
        <span className="soft">{name}</span>
        <strong className="number">{formatCount(total)}</strong>
        <span className="faint number grow truncate">
          {pointed === undefined
            ? note
            : `${formatCount(bars[pointed] ?? 0)} at ${formatClock(since + pointed * bucketMs)}`}
        </span>
      </p>
      <div className="chart-bars" aria-hidden onPointerLeave={() => setPointed(undefined)}>
        {bars.map((count, index) => (
          <span key={index} onPointerEnter={() => setPointed(index)}>
            {count > 0 && <i style={{ height: `${(100 * count) / highest}%` }} />}
          </span>
        ))}
      </div>
    </div>
  )
}

export function Activity(): ReactNode {
  const [span, setSpan] = useState<Span>('5 min')
  const bucketMs = BUCKET_MS[span]
  const since = useRunTime(bucketMs) - (BARS - 1) * bucketMs
  const input = { since, bucket_ms: bucketMs }
  const changesets = useHostQuery('changesets.counts', input, { keepPrevious: true }).data ?? []
  const calls = useHostQuery('calls.counts', input, { keepPrevious: true }).data ?? []
  const errors = calls.reduce((sum, bucket) => sum + bucket.errors, 0)
  const axis = { since, bucketMs }
  return (
    <Section
      title="Activity"
      actions={<Segmented label="Over the last" value={span} options={SPANS} onChange={setSpan} />}
    >
      <div className="charts">
        <Chart name="Lands" tone="ok" {...axis} counts={changesets.map(({ at, lands }) => ({ at, count: lands }))} />
        <Chart
          name="Calls"
          tone="info"
          {...axis}
          counts={calls.map(({ at, calls: count }) => ({ at, count }))}
          note={errors > 0 ? `${formatCount(errors)} failed` : undefined}
        />
        <Chart name="Stops" tone="warn" {...axis} counts={changesets.map(({ at, stops }) => ({ at, count: stops }))} />
      </div>
    </Section>
  )
}
