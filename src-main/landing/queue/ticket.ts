import type { Cause } from '@shared/events'
import { type Changeset, laneKey, partsToLand } from '../changesets/changeset'

/** One pass of a changeset through the queue. */
export class Ticket {
  readonly changeset: Changeset
  readonly cause: Cause
  readonly lanes: readonly string[]
  /** Resolves when this pass has an outcome, or the changeset was taken out of the queue. */
  readonly finished: Promise<void>
  /** Once false, the batch that holds it must leave the changeset alone. */
  valid = true
  /** It has passed the stop rule and gone on to its checks. From then on, only a land can still stop it. */
  admitted = false
  /** Set while its branch is being moved, when it can no longer be taken out. */
  publishing: Promise<unknown> | undefined
  #resolve = (): void => {}

  constructor(changeset: Changeset, cause: Cause) {
    this.changeset = changeset
    this.cause = cause
    this.lanes = partsToLand(changeset).map(laneKey)
    this.finished = new Promise((resolve) => (this.#resolve = resolve))
  }

  finish(): void {
    this.valid = false
    this.#resolve()
  }
}
