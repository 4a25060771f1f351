import {
  type IntervalUnit,
  MAX_INTERVAL,
  MAX_LINE_LENGTH,
  MINUTES_IN_TEN_YEARS,
  type Timing,
} from '@shared/automations'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { Segmented, Select, TextField } from '../../ui/fields'
import { numberProblem, zonedMoment } from './words'

const KINDS = { cron: 'At set times', interval: 'At intervals', once: 'Once' }
const UNITS = [
  { value: 'minute', label: 'minutes' },
  { value: 'hourly', label: 'hours' },
  { value: 'daily', label: 'days' },
  { value: 'weekly', label: 'weeks' },
  { value: 'monthly', label: 'months' },
  { value: 'yearly', label: 'years' },
] as const

/** What has been typed for every kind of schedule, so that trying another kind loses nothing. */
export interface TimingDraft {
  kind: keyof typeof KINDS
  cron: string
  interval: string
  unit: IntervalUnit
  delay: string
}

export function draftOf({ cronExpr, interval, intervalUnit, relativeDelayMinutes }: Timing): TimingDraft {
  return {
    kind: interval ? 'interval' : relativeDelayMinutes ? 'once' : 'cron',
    cron: cronExpr ?? '0 9 * * 1-5',
    interval: String(interval ?? 1),
    unit: intervalUnit ?? 'hourly',
    delay: String(relativeDelayMinutes ?? 60),
  }
}

export function timingOf({ kind, cron, interval, unit, delay }: TimingDraft): Timing {
  if (kind === 'cron') return { cronExpr: cron }
  return kind === 'once' ? { relativeDelayMinutes: Number(delay) } : { interval: Number(interval), intervalUnit: unit }
}

export function timingProblem({ kind, interval, delay }: TimingDraft): string | undefined {
  if (kind === 'interval') return numberProblem(interval, MAX_INTERVAL, { whole: true })
  return kind === 'once' ? numberProblem(delay, MINUTES_IN_TEN_YEARS) : undefined
}

function Preview({ timing }: { timing: Timing }): ReactNode {
  const { data, error } = useHostQuery('automations.preview', timing, { keepPrevious: true })
  const zone = useHostQuery('automations.zone', {}).data?.zone
  return (
    <p className="field-note" role="status" data-tone={error ? 'danger' : 'neutral'}>
      {error?.message ?? (data?.next_at && `${data.schedule}. First run: ${zonedMoment(data.next_at, zone)}.`)}
    </p>
  )
}

interface Props {
  draft: TimingDraft
  /** Says what the draft would come to. */
  preview: boolean
  onChange: (draft: TimingDraft) => void
}

export function TimingFields({ draft, preview, onChange }: Props): ReactNode {
  const set = (change: Partial<TimingDraft>): void => onChange({ ...draft, ...change })
  const error = timingProblem(draft)
  const count = { required: true, type: 'number', min: 1, error }
  return (
    <div className="stack">
      <Segmented label="When it runs" value={draft.kind} options={KINDS} onChange={(kind) => set({ kind })} />
      <div className="automation-fields">
        {draft.kind === 'cron' && (
          <TextField
            required
            mono
            maxLength={MAX_LINE_LENGTH}
            label="Cron expression (minute, hour, day, month, weekday)"
            value={draft.cron}
            onChange={(cron) => set({ cron })}
          />
        )}
        {draft.kind === 'interval' && (
          <>
            <TextField {...count} label="Every" value={draft.interval} onChange={(interval) => set({ interval })} />
            <Select label="Unit" value={draft.unit} options={UNITS} onChange={(unit) => set({ unit })} />
          </>
        )}
        {draft.kind === 'once' && (
          <TextField
            {...count}
            step="any"
            min={0}
            label="Minutes from now"
            value={draft.delay}
            onChange={(delay) => set({ delay })}
          />
        )}
      </div>
      {preview && !error && <Preview timing={timingOf(draft)} />}
    </div>
  )
}
