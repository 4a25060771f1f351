import { z } from 'zod'
import { promptSchema } from './launches'
import { taskRowSchema } from './tasks'

export const INTERVAL_UNITS = ['minute', 'hourly', 'daily', 'weekly', 'monthly', 'yearly'] as const
export const intervalUnitSchema = z.enum(INTERVAL_UNITS)
export type IntervalUnit = z.infer<typeof intervalUnitSchema>

export const MINUTES_IN_TEN_YEARS = 10 * 366 * 24 * 60
export const MINUTES_IN_A_WEEK = 7 * 24 * 60
export const MAX_INTERVAL = 10_000
export const MAX_LINE_LENGTH = 200

/** When it runs, as callers say it. */
export const timingSchema = z.strictObject({
  cronExpr: z
    .string()
    .max(MAX_LINE_LENGTH)
    .optional()
    .describe('Five cron fields in the host\'s time zone, such as "0 9 * * 1-5".'),
  relativeDelayMinutes: z
    .number()
    .positive()
    .max(MINUTES_IN_TEN_YEARS)
    .optional()
    .describe('Run once, this many minutes from now.'),
  interval: z.number().int().positive().max(MAX_INTERVAL).optional().describe('Run every this many of intervalUnit.'),
  intervalUnit: intervalUnitSchema.optional().describe('The unit of interval.'),
})
export type Timing = z.infer<typeof timingSchema>

export const automationFieldsSchema = z.strictObject({
  prompt: promptSchema.describe('What each run is asked to do. A run knows nothing of this conversation.'),
  launcher: z.string().min(1).describe('claude, codex, gemini, opencode, or a launcher of swarmdeck.yaml.'),
  title: z.string().max(MAX_LINE_LENGTH).optional().describe("A short name. Default: the prompt's first line."),
  ...timingSchema.shape,
  recurring: z.boolean().optional().describe('False runs a cron or interval schedule once, or maxRuns times.'),
  maxRuns: z.number().int().nonnegative().optional().describe('Complete after this many runs in all. 0: no limit.'),
  targetTaskId: z.string().max(MAX_LINE_LENGTH).optional().describe('The task key that its runs work under.'),
  timeoutMinutes: z
    .number()
    .positive()
    .max(MINUTES_IN_A_WEEK)
    .optional()
    .describe('A run that takes longer is ended, and has failed. Default 60.'),
})
export type AutomationFields = z.infer<typeof automationFieldsSchema>

export const lifecycleStatusSchema = z.enum(['active', 'paused', 'completed', 'failed'])

/** `stopped` means that the operator ended the run, or the host ended under it. It does not count as a failure. */
export const runStatusSchema = z.enum(['running', 'succeeded', 'failed', 'stopped'])
export type RunStatus = z.infer<typeof runStatusSchema>

export const automationViewSchema = timingSchema.extend({
  automationId: z.string(),
  title: z.string(),
  prompt: z.string(),
  launcher: z.string(),
  /** The schedule in words. */
  schedule: z.string(),
  recurring: z.boolean(),
  maxRuns: z.number().optional(),
  targetTaskId: z.string().optional(),
  timeoutMinutes: z.number(),
  lifecycleStatus: lifecycleStatusSchema,
  /** Why it is not active. */
  statusReason: z.string().optional(),
  /** ISO 8601. */
  nextRunAt: z.string().optional(),
  runCount: z.number(),
  lastRunStatus: runStatusSchema.optional(),
  createdBy: z.string(),
})
export type AutomationView = z.infer<typeof automationViewSchema>

export const runSchema = z.object({
  run: z.string(),
  automationId: z.string(),
  trigger: z.enum(['schedule', 'operator']),
  /** The operator started it while everything was paused. */
  during_pause: z.literal(true).optional(),
  status: runStatusSchema,
  /** Names its terminal. */
  launch: z.string(),
  exit_code: z.number().optional(),
  /** How it ended, in words. */
  ending: z.string().optional(),
  started_at: z.number(),
  ended_at: z.number().optional(),
  /** What became of its work. `status` says only how its program exited. */
  task: taskRowSchema.pick({ task: true, status: true, why: true }).optional(),
})
export type Run = z.infer<typeof runSchema>

/** `output` is the end of what it printed. */
export const runDetailsSchema = runSchema.extend({ output: z.string() })
export type RunDetails = z.infer<typeof runDetailsSchema>
