import { Cron } from 'croner'
import cronstrue from 'cronstrue'
import { z } from 'zod'
import { type IntervalUnit, intervalUnitSchema, type Timing } from '@shared/automations'
import { Failure, messageOf } from '@shared/failure'

export const MINUTE_MS = 60_000
const DAY_MS = 24 * 60 * MINUTE_MS

const intervalSchema = z.object({
  kind: z.literal('interval'),
  every: z.number(),
  unit: intervalUnitSchema,
  /** Every time is counted from here, so a short month or a late run moves none of the later ones. */
  from: z.number(),
})
type Interval = z.infer<typeof intervalSchema>

export const scheduleSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('cron'), expression: z.string() }),
  z.object({ kind: z.literal('once'), at: z.number(), minutes: z.number() }),
  intervalSchema,
])
export type Schedule = z.infer<typeof scheduleSchema>

/** Minutes and hours are time that passes. The longer units follow the calendar, and keep their time of day. */
const UNITS: Record<IntervalUnit, { noun: string; longestMs: number; days?: number; months?: number }> = {
  minute: { noun: 'minute', longestMs: MINUTE_MS },
  hourly: { noun: 'hour', longestMs: 60 * MINUTE_MS },
  daily: { noun: 'day', longestMs: DAY_MS, days: 1 },
  weekly: { noun: 'week', longestMs: 7 * DAY_MS, days: 7 },
  monthly: { noun: 'month', longestMs: 31 * DAY_MS, months: 1 },
  yearly: { noun: 'year', longestMs: 366 * DAY_MS, months: 12 },
}

export function invalidSchedule(message: string, hint?: string): Failure {
  return new Failure('invalid_schedule', message, { hint })
}

/** The schedule that `timing` asks for, or nothing if it names none. Half an interval is completed from `present`. */
export function scheduleFrom(timing: Timing, now: number, present?: Schedule): Schedule | undefined {
  const { cronExpr, relativeDelayMinutes: minutes, interval, intervalUnit } = timing
  const given = [cronExpr, minutes, interval ?? intervalUnit].filter((value) => value !== undefined)
  if (given.length > 1) throw invalidSchedule('Give only one of cronExpr, relativeDelayMinutes and interval.')
  if (given.length === 0) return undefined
  if (cronExpr !== undefined) return cronSchedule(cronExpr, now)
  if (minutes !== undefined) return { kind: 'once', at: now + Math.round(minutes * MINUTE_MS), minutes }
  const before = present?.kind === 'interval' ? present : undefined
  const every = interval ?? before?.every
  const unit = intervalUnit ?? before?.unit
  if (!every || !unit) throw invalidSchedule('interval and intervalUnit must be given together.')
  return before?.every === every && before.unit === unit ? before : { kind: 'interval', every, unit, from: now }
}

export function requiredSchedule(timing: Timing, now: number): Schedule {
  const schedule = scheduleFrom(timing, now)
  if (schedule) return schedule
  throw invalidSchedule('Give one of cronExpr, relativeDelayMinutes, and interval with intervalUnit.')
}

export function timingOf(schedule: Schedule): Timing {
  if (schedule.kind === 'cron') return { cronExpr: schedule.expression }
  if (schedule.kind === 'once') return { relativeDelayMinutes: schedule.minutes }
  return { interval: schedule.every, intervalUnit: schedule.unit }
}

/** The first time later than `after`. */
export function nextTime(schedule: Schedule, after: number): number | undefined {
  if (schedule.kind === 'once') return schedule.at > after ? schedule.at : undefined
  if (schedule.kind === 'cron') return nextCronTime(schedule.expression, after)
  // Start a step short, because a clock change can move a time by an hour.
  let step = Math.max(1, Math.floor((after - schedule.from) / (schedule.every * UNITS[schedule.unit].longestMs)) - 1)
  while (timeOfStep(schedule, step) <= after) step++
  return timeOfStep(schedule, step)
}

export function describeSchedule(schedule: Schedule): string {
  if (schedule.kind === 'cron') return describeCron(schedule.expression)
  if (schedule.kind === 'once') return `Once, on ${format(schedule.at, { dateStyle: 'long' })} at ${clock(schedule.at)}`
  const { every, unit, from } = schedule
  const { noun } = UNITS[unit]
  const period = every === 1 ? `Every ${noun}` : `Every ${every} ${noun}s`
  if (unit === 'minute' || unit === 'hourly') return period
  const day = {
    daily: '',
    weekly: ` on ${format(from, { weekday: 'long' })}`,
    monthly: ` on day ${new Date(from).getDate()}`,
    yearly: ` on ${format(from, { day: 'numeric', month: 'long' })}`,
  }[unit]
  return `${period}${day} at ${clock(from)}`
}

function timeOfStep({ every, unit, from }: Interval, step: number): number {
  const { longestMs, days, months } = UNITS[unit]
  const count = every * step
  const date = new Date(from)
  if (days) return date.setDate(date.getDate() + count * days)
  if (!months) return from + count * longestMs
  const month = date.getMonth() + count * months
  const lastDay = new Date(date.getFullYear(), month + 1, 0).getDate()
  return date.setMonth(month, Math.min(date.getDate(), lastDay))
}

function cronSchedule(written: string, now: number): Schedule {
  const expression = written.trim().split(/\s+/).join(' ')
  const hint = 'The fields are minute, hour, day of month, month and day of week, as in "0 9 * * 1-5".'
  let next: number | undefined
  try {
    // The library would take anything with a colon for a date.
    if (expression === '' || expression.includes(':')) throw new Error('expected five fields')
    next = nextCronTime(expression, now)
  } catch (error) {
    const problem = messageOf(error).replace(/^Cron\w*: /, '')
    throw invalidSchedule(`cronExpr ${JSON.stringify(written)} is not valid: ${problem}`, hint)
  }
  if (next === undefined) throw invalidSchedule(`cronExpr ${JSON.stringify(written)} names no time that comes.`, hint)
  return { kind: 'cron', expression }
}

function nextCronTime(expression: string, after: number): number | undefined {
  return new Cron(expression, { mode: '5-part', sloppyRanges: true }).nextRun(new Date(after))?.getTime()
}

function describeCron(expression: string): string {
  try {
    return cronstrue.toString(expression, { use24HourTimeFormat: true })
  } catch {
    return `On the schedule ${expression}`
  }
}

function format(time: number, options: Intl.DateTimeFormatOptions): string {
  return new Date(time).toLocaleString('en-GB', options)
}

function clock(time: number): string {
  return format(time, { timeStyle: 'short' })
}
