import { z } from 'zod'
import { errorSchema } from '../failure'
import { command, nothing, query, topic } from './method'

/** `swarmdeck.yaml` as it is on disk, beside the version that applies. */
const settingsStateSchema = z.object({
  file: z.string(),
  /** Missing when there is no file. */
  text: z.string().optional(),
  /** Names the version on disk, for `settings.trust`. */
  hash: z.string(),
  /** Why the version on disk cannot be trusted. */
  error: errorSchema.optional(),
  trusted_text: z.string().optional(),
  /** What is on disk is what applies. Also true when there is no file and never was. */
  trusted: z.boolean(),
  /** No version was ever trusted, so lands wait. */
  awaits_trust: z.boolean(),
  /** What is on disk is valid, but will not do all that it seems to. */
  warning: z.string().optional(),
})
export type SettingsState = z.infer<typeof settingsStateSchema>

/** The `hash` of a file that does not exist. */
export const NO_SETTINGS = 'absent'

const draft = z.object({ text: z.string().max(1 << 18) })

const proposalSchema = z.object({
  text: z.string(),
  /** It has a set-up or a gate. */
  runs_commands: z.boolean(),
  /** What could not be proposed, and why. */
  notes: z.array(z.string()),
})
export type Proposal = z.infer<typeof proposalSchema>

const trialStepSchema = z.object({
  project: z.string(),
  /** The gate's name. Missing for the set-up. */
  gate: z.string().optional(),
  command: z.string(),
  status: z.enum(['running', 'passed', 'failed']),
  /** Of a step that failed. */
  output: z.string().optional(),
  duration_ms: z.number().optional(),
})
export type TrialStep = z.infer<typeof trialStepSchema>

export function stepTitle({ project, gate }: TrialStep): string {
  return `${gate === undefined ? 'Set-up' : `Gate "${gate}"`}${project === '.' ? '' : ` of ${project}`}`
}

const trialStateSchema = z.object({
  /** The call that has the live output. */
  call: z.string().optional(),
  steps: z.array(trialStepSchema),
  over: z.boolean(),
  /** Why the trial did not reach its end. */
  error: errorSchema.optional(),
})
export type TrialState = z.infer<typeof trialStateSchema>

const targetViewSchema = z.object({
  project: z.string(),
  /** Missing while HEAD is detached and the settings name no target. */
  branch: z.string().optional(),
  /** Where lands went last time, if that was another branch and the operator has not seen the change. */
  before: z.string().optional(),
})
export type TargetView = z.infer<typeof targetViewSchema>

export const settingsApi = {
  'settings.state': query(nothing, settingsStateSchema, ['settings']),
  /** With `hash`, only if the file is still the version that the operator read. */
  'settings.trust': command(z.object({ hash: z.string().optional() }), settingsStateSchema),
  /** Settings that fit the workspace. It runs nothing. */
  'settings.propose': query(nothing, proposalSchema),
  'settings.check': query(draft, settingsStateSchema.pick({ error: true, warning: true })),
  /** Writes and trusts the text, but only if the file is still the version that `hash` names. */
  'settings.save': command(draft.extend({ hash: z.string() }), settingsStateSchema),
  'targets.list': query(nothing, z.array(targetViewSchema), ['settings']),
  'targets.seen': command(nothing, nothing),
}

export const settingsTopics = {
  /** Runs the set-up and the gates of this text once. Ending the subscription cancels them. */
  'settings.trial': topic(draft, trialStateSchema),
}
