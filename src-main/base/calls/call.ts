import type { Cause } from '@shared/events'
import type { Program, ProgramResult } from '../process/program'

/** One project's line in a call's details. */
export interface ProjectProgress {
  state: 'queued' | 'running' | 'ok' | 'failed' | 'skipped' | 'cancelled' | 'restored'
  note?: string
}

/** What running work can do with the call that it belongs to. */
export interface Call {
  readonly id: string
  readonly cause: Cause
  /** Aborted by the client, the operator, a deadline or shutdown. Its reason is a `Failure` with code `cancelled`. */
  readonly signal: AbortSignal
  /** Shows the call as `waiting` for `reason` until the returned function is called. */
  waitFor(reason: string): () => void
  report(project: string, progress: ProjectProgress): void
  /**
   * Runs a program under this call, with its output shown live on the line of `project`. Resolves, also after a
   * cancel, once its processes are gone. Throws the cancel's reason, and starts nothing, if already cancelled.
   * `watch` sees all the output, also what the result leaves out.
   */
  run(project: string, program: Program, watch?: (chunk: Buffer) => void): Promise<ProgramResult>
  /** Ends what the programs that have exited left in the background. A cancel does this by itself. */
  endBackground(): Promise<void>
}

/** Who is calling a tool. */
export interface Caller {
  agent: string
  connection?: string
  /** The folder that the stdio relay runs in. */
  cwd?: string
  /** The operator is replaying a call: nothing in its answer reaches the agent. */
  replay: boolean
  /** For a replay: when the original call began. It means the session that the agent had then. */
  asOf?: number
}
