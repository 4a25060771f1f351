import os from 'node:os'
import { z } from 'zod'
import { type LaunchRequest, launchRequestSchema, type LaunchView, launchViewSchema } from '@shared/launches'
import type { Exit } from '../terminals/terminal'

export interface Order extends LaunchRequest {
  origin: LaunchView['origin']
  /** Default: a new agent, named after the launcher. */
  agent?: string
}

export const launchSchema = launchViewSchema.extend({
  ...launchRequestSchema.shape,
  /** What was written for its program, and must go afterwards. */
  files: z.array(z.string()).optional(),
})
export type Launch = z.infer<typeof launchSchema>

export function isUnattended({ origin, unattended }: Launch): boolean {
  return origin === 'automation' || unattended === true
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
}

/** A launch's program, in whichever terminal. */
export interface Running {
  exited: Promise<Exit>
  /** Ends it and all that it started. Resolves with the processes that outlived SIGKILL. */
  end(): Promise<number[]>
}

export function verdictOn({ code, signal }: Exit): Verdict {
  if (code !== undefined)
    return { outcome: code === 0 ? 'succeeded' : 'failed', evidence: `Exited with status ${code}.`, exit_code: code }
  const name = Object.entries(os.constants.signals).find(([, number]) => number === signal)?.[0]
  return { outcome: 'failed', evidence: `Ended by ${name ?? 'a signal'}.` }
}
