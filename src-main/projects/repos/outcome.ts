import { Failure, messageOf } from '@shared/failure'
import type { Call } from '../../base/calls/call'
import { NOT_CLONED } from '../../base/workspace/workspace'

/** What came of the work in one project. With neither `skipped` nor `error`, it succeeded. */
export interface Outcome<Fields = object> {
  skipped?: string
  error?: string
  fields?: Fields
}

export interface ProjectOutcome<Fields = object> extends Outcome<Fields> {
  project: string
}

export interface Summary {
  total: number
  succeeded: number
  failed: number
  skipped: number
}

export function succeeded({ skipped, error }: Outcome<unknown>): boolean {
  return skipped === undefined && error === undefined
}

export function summaryOf(outcomes: readonly Outcome<unknown>[]): Summary {
  return {
    total: outcomes.length,
    succeeded: outcomes.filter(succeeded).length,
    failed: outcomes.filter(({ error }) => error !== undefined).length,
    skipped: outcomes.filter(({ skipped }) => skipped !== undefined).length,
  }
}

/** The outcome for a project that cannot be opened. */
export function unusable(failure: Failure): Outcome<never> {
  return failure.code === NOT_CLONED ? { skipped: failure.message } : { error: failure.message }
}

/** An error as one text that keeps its hint. */
export function wordsOf(error: unknown): string {
  if (error instanceof Failure && error.hint) return `${error.message} ${error.hint}`
  return messageOf(error)
}

/** Shows an outcome on the project's line of the call. */
export function reported<Fields = never>(
  call: Call,
  project: string,
  outcome: Outcome<Fields>,
): ProjectOutcome<Fields> {
  const { skipped, error } = outcome
  if (skipped !== undefined) call.report(project, { state: 'skipped', note: skipped })
  else if (error === undefined) call.report(project, { state: 'ok' })
  else call.report(project, { state: call.signal.aborted ? 'cancelled' : 'failed', note: error })
  return { project, ...outcome }
}
