import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import {
  type AutomationFields,
  type AutomationView,
  lifecycleStatusSchema,
  type RunStatus,
  runStatusSchema,
} from '@shared/automations'
import { newId } from '@shared/ids'
import { titleOf } from '../../coordination/sessions/session'
import {
  describeSchedule,
  invalidSchedule,
  nextTime,
  requiredSchedule,
  scheduleFrom,
  scheduleSchema,
  timingOf,
} from './schedule'

const FAILURES_IN_A_ROW = 3
const DEFAULT_TIMEOUT_MINUTES = 60

export const automationSchema = z.object({
  id: z.string(),
  title: z.string().optional(),
  prompt: z.string(),
  launcher: z.string(),
  schedule: scheduleSchema,
  recurring: z.boolean(),
  maxRuns: z.number().optional(),
  targetTaskId: z.string().optional(),
  timeoutMinutes: z.number(),
  status: lifecycleStatusSchema,
  reason: z.string().optional(),
  nextRunAt: z.number().optional(),
  runCount: z.number(),
  failures: z.number(),
  lastRunStatus: runStatusSchema.optional(),
  createdBy: z.string(),
})
export type Automation = z.infer<typeof automationSchema>

export function created(fields: AutomationFields, createdBy: string, now: number): Automation {
  const schedule = requiredSchedule(fields, now)
  const { prompt, launcher } = fields
  const blank: Automation = {
    id: newId('auto'),
    prompt,
    launcher,
    schedule,
    recurring: schedule.kind !== 'once',
    timeoutMinutes: DEFAULT_TIMEOUT_MINUTES,
    status: 'active',
    runCount: 0,
    failures: 0,
    createdBy,
  }
  return resumed(withFields(blank, fields), now)
}

/** Only other times wake a paused or failed automation. Allowing more runs also wakes a completed one. */
export function updated(before: Automation, fields: Partial<AutomationFields>, now: number): Automation {
  const schedule = scheduleFrom(fields, now, before.schedule) ?? before.schedule
  const recurring = schedule.kind !== 'once' && (before.recurring || before.schedule.kind === 'once')
  const after = withFields({ ...before, schedule, recurring }, fields)
  if (!isDeepStrictEqual(schedule, before.schedule)) return resumed(after, now)
  if (runLimit(after) === runLimit(before)) return after
  if (after.runCount >= runLimit(after)) return after.status === 'active' ? completed(after) : after
  return after.status === 'completed' ? resumed(after, now) : after
}

/** A one-shot whose time has passed is due at once. */
export function resumed(automation: Automation, now: number): Automation {
  const nextRunAt = nextTime(automation.schedule, now) ?? now
  return { ...automation, status: 'active', reason: undefined, failures: 0, nextRunAt }
}

export function paused(automation: Automation, by: string): Automation {
  return inactive(automation, 'paused', `Paused by ${by}.`)
}

/** Times that are due are spent, however many there are: after downtime a schedule fires once. */
export function advanced(automation: Automation, now: number): Automation {
  const due = automation.nextRunAt !== undefined && automation.nextRunAt <= now
  return due ? { ...automation, nextRunAt: nextTime(automation.schedule, now) } : automation
}

/** `rescheduled` says that it was given other times during the run, which this run must not use up. */
export function recorded(before: Automation, status: RunStatus, rescheduled: boolean): Automation {
  const failures = status === 'succeeded' ? 0 : before.failures + Number(status === 'failed')
  const after = { ...before, runCount: before.runCount + 1, failures, lastRunStatus: status }
  if (after.status === 'paused' || after.status === 'completed' || rescheduled) return after
  if (isOneShot(after))
    return status === 'succeeded' ? completed(after) : inactive(after, 'failed', 'Its only run did not succeed.')
  if (failures >= FAILURES_IN_A_ROW) return inactive(after, 'failed', `${failures} runs in a row failed.`)
  return after.status === 'active' && after.runCount >= runLimit(after) ? completed(after) : after
}

export function viewOf(automation: Automation): AutomationView {
  const { prompt, launcher, schedule, recurring, maxRuns, targetTaskId, timeoutMinutes, nextRunAt } = automation
  return {
    automationId: automation.id,
    title: automation.title ?? titleOf(prompt),
    prompt,
    launcher,
    schedule: describeSchedule(schedule),
    ...timingOf(schedule),
    recurring,
    maxRuns,
    targetTaskId,
    timeoutMinutes,
    lifecycleStatus: automation.status,
    statusReason: automation.reason,
    nextRunAt: nextRunAt === undefined ? undefined : new Date(nextRunAt).toISOString(),
    runCount: automation.runCount,
    lastRunStatus: automation.lastRunStatus,
    createdBy: automation.createdBy,
  }
}

/** An empty title or task key, and a `maxRuns` of 0, take the old one away. */
function withFields(before: Automation, fields: Partial<AutomationFields>): Automation {
  if (before.schedule.kind === 'once' && (fields.recurring || (fields.maxRuns ?? 0) > 1)) {
    const message = 'relativeDelayMinutes makes a one-shot, so it goes with neither recurring nor a maxRuns above 1.'
    throw invalidSchedule(message, 'To repeat, give interval with intervalUnit, or cronExpr.')
  }
  return {
    ...before,
    prompt: fields.prompt ?? before.prompt,
    launcher: fields.launcher ?? before.launcher,
    title: (fields.title ?? before.title)?.trim() || undefined,
    recurring: fields.recurring ?? before.recurring,
    maxRuns: (fields.maxRuns ?? before.maxRuns) || undefined,
    targetTaskId: (fields.targetTaskId ?? before.targetTaskId)?.trim() || undefined,
    timeoutMinutes: fields.timeoutMinutes ?? before.timeoutMinutes,
  }
}

function runLimit({ schedule, recurring, maxRuns }: Automation): number {
  return schedule.kind === 'once' ? 1 : (maxRuns ?? (recurring ? Infinity : 1))
}

function isOneShot(automation: Automation): boolean {
  return !automation.recurring && runLimit(automation) === 1
}

function completed(automation: Automation): Automation {
  const reason = isOneShot(automation) ? 'Its one run is done.' : `It reached its limit of ${runLimit(automation)}.`
  return inactive(automation, 'completed', reason)
}

function inactive(automation: Automation, status: 'paused' | 'completed' | 'failed', reason: string): Automation {
  return { ...automation, status, reason, nextRunAt: undefined }
}
