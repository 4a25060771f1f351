import type { Environment } from './spawn'

export interface Program {
  command: readonly string[]
  cwd: string
  env?: Environment
  /** All that it reads from stdin. */
  input?: string
  timeoutMs?: number
}

export interface ProgramResult {
  /** Null if a signal ended the program, or if it never started. */
  exitCode: number | null
  /** Why there is no exit status to judge by: the program could not start, timed out, was cancelled or was killed. */
  error?: string
  /** Head and tail of the output, with a line between them that says how much was left out. */
  stdout: string
  stderr: string
  truncated: boolean
  durationMs: number
  /** Processes that outlived SIGKILL. */
  survivors: number[]
}
