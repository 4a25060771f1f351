import type { Outcome } from '@shared/changesets'
import { type Cause, HOST, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import type { Coordination } from '../coordination/coordination'
import type { Store } from '../base/store/database'
import { type Changeset, isHalfLanded, isOpen } from './changesets/changeset'
import type { Changesets } from './changesets/changesets'
import { nothingToLand, workHashOf } from './changesets/draft'
import type { Pins } from './changesets/pins'
import { type Resolution, resolvedDraft } from './changesets/resolution'
import { isOnItsWay, supersededReason, supersession } from './changesets/succession'
import type { Publisher } from './publish/publisher'
import type { Admission } from './queue/admission'
import type { Outcomes } from './queue/outcomes'
import type { LandingQueue } from './queue/queue'

export interface DecisionParts {
  store: Store
  coordination: Coordination
  changesets: Changesets
  admission: Admission
  outcomes: Outcomes
  publisher: Publisher
  queue: LandingQueue
  pins: Pins
}

export function wrongStatus({ id, outcome }: Changeset, wanted: string): Failure {
  return new Failure('wrong_status', `The changeset ${id} has the status "${outcome.status}". ${wanted}`)
}

/** What an agent or the operator can decide about a changeset that has not landed. */
export class Decisions {
  readonly #parts: DecisionParts

  constructor(parts: DecisionParts) {
    this.#parts = parts
  }

  own(agent: string, id: string): Changeset {
    const changeset = this.#parts.changesets.get(id)
    if (changeset.agent === agent) return changeset
    throw new Failure('not_yours', `The changeset ${id} belongs to ${changeset.agent}.`)
  }

  /** Sends it through the queue again. `force` counts only if it is stopped, and agents may force. */
  async retry(changeset: Changeset, force: boolean, cause: Cause): Promise<void> {
    const { queue, admission } = this.#parts
    if (force && changeset.outcome.status === 'stopped' && admission.agentsMayForce) await this.force(changeset, cause)
    else if (isOpen(changeset)) queue.submit(changeset, cause)
  }

  /** The operator may also force one that is forced and failed since, to try it again. */
  force(changeset: Changeset, cause: Cause, reason?: string): Promise<void> {
    const { store, changesets, outcomes, queue } = this.#parts
    return queue.whenStill(changeset, () => {
      const { status, stopped_by: over = [] } = changeset.outcome
      if (status === 'stopped') {
        queue.takeOut(changeset)
        store.transaction(() => {
          outcomes.settle(changeset, { status: 'queued' }, cause, { forced: { by: cause.actor, reason, over } })
          changesets.announce(changeset, 'forced', cause)
        })
      }
      if (isOpen(changeset)) queue.submit(changeset, cause)
    })
  }

  /** Its work stays pinned for a while, in case that was a mistake. */
  async close(changeset: Changeset, status: 'discarded' | 'rejected', cause: Cause, reason?: string): Promise<void> {
    const { queue, pins } = this.#parts
    await queue.whenStill(changeset, () => {
      if (changeset.outcome.status === status) return
      if (!isOpen(changeset)) throw wrongStatus(changeset, `Only one that can still land can be ${status}.`)
      if (this.#parts.publisher.isInDoubt(changeset.id))
        throw wrongStatus(changeset, 'Its land was interrupted, and whether it reached the branch is not known yet.')
      this.#end(changeset, { status, by: cause.actor, reason }, cause)
    })
    await pins.pin([changeset])
  }

  /** Discards those of an agent's changesets that would land by themselves. */
  async discardWaiting(agent: string, cause: Cause, reason: string): Promise<void> {
    const waiting = this.#parts.changesets.openOf(agent).filter((one) => isOnItsWay(one) && !isHalfLanded(one))
    const discards = waiting.map((changeset) =>
      this.close(changeset, 'discarded', cause, reason).catch((error: unknown) => {
        // It was being published already.
        if (!(error instanceof Failure && error.code === 'wrong_status')) throw error
      }),
    )
    await Promise.all(discards)
  }

  /** Ends `earlier` in favour of `by`, except for a changeset that may be on the branch already. */
  supersede(earlier: readonly Changeset[], by: Changeset, cause: Cause): void {
    const { store, changesets, coordination, queue, publisher } = this.#parts
    for (const old of earlier) {
      if (!isOpen(old) || queue.ticketOf(old)?.publishing || publisher.isInDoubt(old.id)) continue
      const replaced = supersession(old, by)
      const reason = supersededReason(replaced, by)
      store.transaction(() => {
        changesets.save(by, { superseded: [...(by.superseded ?? []), replaced] })
        // The answer says so too, but it may never arrive.
        if (replaced.left_out.length > 0 && old.session !== undefined) {
          const text = `Your changeset ${old.id} will not land: ${reason}`
          coordination.mailbox.post(old.agent, { agent: HOST, changeset: old.id, untrusted: { text } }, cause)
        }
        this.#end(old, { status: 'superseded', by: cause.actor, reason }, cause)
      })
    }
  }

  async resolve(
    changeset: Changeset,
    resolutions: readonly Resolution[],
    message: string | undefined,
    cause: Cause,
  ): Promise<void> {
    const { store, coordination, changesets, outcomes, queue, admission, pins } = this.#parts
    await queue.ticketOf(changeset)?.finished
    const { outcome, revision } = changeset
    if (outcome.status === 'landed' || (revision > 1 && outcome.status === 'waiting')) return
    if (outcome.status !== 'conflict') throw wrongStatus(changeset, 'Only one with a conflict can be resolved.')
    const request = { resolutions, message: message?.trim() || changeset.message, blobs: changesets.blobsOf(changeset) }
    const { blobs, ...content } = await resolvedDraft(coordination, changeset, {
      ...request,
      isByOperator: cause.actor === OPERATOR,
    })
    if (content.parts.length === 0) {
      const hint = cause.actor === OPERATOR ? 'Discard it.' : 'Withdraw it.'
      throw nothingToLand('resolved like this, each file is as the branch has it', hint)
    }
    await queue.whenStill(changeset, () => {
      if (changeset.outcome.status === 'landed') return
      if (changeset.revision !== revision || !isOpen(changeset)) throw wrongStatus(changeset, 'It changed meanwhile.')
      queue.takeOut(changeset)
      store.transaction(() => {
        changesets.setBlobs(changeset, blobs)
        const change = { ...content, revision: revision + 1, workHash: workHashOf(content) }
        outcomes.settle(changeset, { status: 'queued' }, cause, change)
      })
      const session = admission.sessionOf(changeset)
      if (session) coordination.sessions.setPending(session, changeset.id, changeset.files)
      queue.submit(changeset, cause)
    })
    await pins.tryToPin([changeset])
  }

  #end(changeset: Changeset, outcome: Outcome, cause: Cause): void {
    this.#parts.outcomes.settle(changeset, outcome, cause)
    this.#parts.queue.takeOut(changeset)
  }
}
