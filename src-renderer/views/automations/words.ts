import type { AutomationView } from '@shared/automations'
import { formatCount } from '../../ui/format'

/** What is wrong with a number that was typed, if anything. */
export function numberProblem(text: string, most: number, { whole = false } = {}): string | undefined {
  const number = Number(text)
  if (number > 0 && number <= most && (!whole || Number.isInteger(number))) return undefined
  return `Give a ${whole ? 'whole number from 1 to' : 'number above 0, and at most'} ${formatCount(most)}.`
}

/** A run by hand counts too, and may go beyond the limit. */
export function runsOf({ runCount, maxRuns }: AutomationView): string {
  if (!maxRuns) return String(runCount)
  return runCount > maxRuns ? `${runCount}, with a limit of ${maxRuns}` : `${runCount} of ${maxRuns}`
}

/** What the operator should know before a run by hand. */
export function runWarnings(automation: AutomationView, isAllPaused: boolean): string[] {
  const { lifecycleStatus, runCount, recurring, maxRuns = recurring ? Infinity : 1 } = automation
  const isLast = lifecycleStatus === 'active' && runCount + 1 >= maxRuns
  return [
    isLast && `This uses up its ${maxRuns === 1 ? 'only' : 'last'} run, so it will not run at its scheduled time.`,
    isAllPaused && 'Everything is paused. Its agent starts all the same, and its lands wait until you resume.',
  ].filter((warning) => warning !== false)
}

/** What the operator should know before saving an edit that would start an automation again. A `maxRuns` of 0 is none. */
export function wakeWarning(
  automation: AutomationView,
  edit: { retimed: boolean; maxRuns: number },
): string | undefined {
  const { lifecycleStatus: status, runCount, recurring, maxRuns = 0 } = automation
  if (status === 'active') return undefined
  const lead = `This automation ${status === 'paused' ? 'is' : 'has'} ${status}.`
  if (edit.retimed) return `${lead} Saving other times makes it active again.`
  const allowsMore = edit.maxRuns !== maxRuns && runCount < (edit.maxRuns || (recurring ? Infinity : 1))
  return status === 'completed' && allowsMore ? `${lead} Allowing more runs makes it active again.` : undefined
}

/** A moment in the time zone of the schedules, which it names. */
export function zonedMoment(at: number, timeZone: string | undefined): string {
  const day = { year: 'numeric', month: 'short', day: 'numeric' } as const
  const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', timeZoneName: 'short' } as const
  return new Date(at).toLocaleString(undefined, { ...day, ...time, timeZone })
}
