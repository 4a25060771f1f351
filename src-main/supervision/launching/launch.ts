import os from 'node:os'
import { z } from 'zod'
import { type LaunchRequest, launchRequestSchema, type LaunchView, launchViewSchema } from '@shared/launches'
import type { Need } from '@shared/steering'
import type { Exit } from '../terminals/terminal'

export interface Order extends LaunchRequest {
  origin: LaunchView['origin']
  /** Default: a new agent, named after the launcher. */
  agent?: string
  /** Default: a new task. */
  task_id?: string
  takes_up?: string
  message?: string
}

export const HOST_ENDED = 'The host ended under it.'
export const OVER_BUDGET = 'A budget halted it.'
export const NOT_RESUMED = 'Its program could not resume its conversation.'
export const OPERATOR_STOPPED = 'The operator stopped it.'
export const OPERATOR_UNQUEUED = 'The operator took it from the queue.'

export const launchSchema = launchViewSchema.extend({
  ...launchRequestSchema.shape,
  /** What was written for its program, and must go afterwards. */
  files: z.array(z.string()).optional(),
  worktree: z.string().optional(),
  /** The earlier session of its task whose work it goes on with. */
  takes_up: z.string().optional(),
  /** The operator's words, with which its prompt ends. */
  message: z.string().optional(),
  /** The id by which its program can resume. */
  conversation: z.string().optional(),
  /**
   * Its conversation is to be resumed, with the operator's `text`. With `isRemade`, its session has ended, and its
   * worktree is made anew in the same place. It is cleared once the program has started.
   */
  resumption: z.object({ text: z.string().optional(), isRemade: z.boolean().optional() }).optional(),
  /** The text of a resume whose program never started. The next resume brings it. */
  unsent: z.string().optional(),
  /** How often it was resumed with no click. */
  resumes: z.number().optional(),
})
export type Launch = z.infer<typeof launchSchema>

export function isUnattended({ origin, unattended }: Launch): boolean {
  return origin === 'automation' || unattended === true
}

export function isStoppedByOperator({ outcome, evidence }: Pick<Launch, 'outcome' | 'evidence'>): boolean {
  return outcome === 'stopped' && (evidence === OPERATOR_STOPPED || evidence === OPERATOR_UNQUEUED)
}

export interface Verdict {
  outcome: NonNullable<LaunchView['outcome']>
  /** In a sentence. */
  evidence: string
  exit_code?: number
}

export interface Ending extends Verdict {
  /** Its scrollback and screen, as plain text. */
  output: string
  /** It keeps its session and its worktree, and can go on. */
  resumable?: boolean
}

/** A launch's program, in whichever terminal. */
export interface Running {
  exited: Promise<Exit>
  /** Ends it and all that it started. Resolves with the processes that outlived SIGKILL. */
  end(): Promise<number[]>
}

/** A program that gave up on an error or on its work exits like any other, so the reason outlasts it. */
export function lastStatus(launch: Launch, verdict: Verdict, keptFor: Need | undefined): Verdict & { need?: Need } {
  const { need, evidence } = launch
  const gaveUp = need === 'api_error' || need === 'usage_limit' || (need === 'unlanded' && isUnattended(launch))
  if (!gaveUp || verdict.outcome === 'stopped' || keptFor === 'resume') return { ...verdict, need: keptFor }
  return { ...verdict, need, evidence: `${evidence.replace(/\.?$/, '.')} ${verdict.evidence}` }
}

export function verdictOn({ code, signal }: Exit): Verdict {
  if (code !== undefined)
    return { outcome: code === 0 ? 'succeeded' : 'failed', evidence: `Exited with status ${code}.`, exit_code: code }
  const name = Object.entries(os.constants.signals).find(([, number]) => number === signal)?.[0]
  return { outcome: 'failed', evidence: `Ended by ${name ?? 'a signal'}.` }
}
