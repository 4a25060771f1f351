import { type Cause, HOST, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { type Changeset, isHalfLanded } from './changesets/changeset'
import { nothingToLand } from './changesets/draft'
import { describeResolution, type Resolution, resolvedDraft } from './changesets/resolution'
import { isOnItsWay, supersededReason, supersession } from './changesets/succession'
import { wrongStatus } from './life/transition'
import type { Needs } from './parts'

const MAX_RESOLUTIONS_TOLD = 20

type DecisionParts = Needs<'store' | 'agents' | 'coordination' | 'changesets' | 'admission' | 'life' | 'queue' | 'pins'>

/** What an agent or the operator can decide about a changeset that has not landed. */
export class Decisions {
  constructor(private readonly parts: DecisionParts) {}

  own(agent: string, id: string): Changeset {
    const changeset = this.parts.changesets.get(id)
    if (changeset.agent === agent) return changeset
    throw new Failure('not_yours', `The changeset ${id} belongs to ${changeset.agent}.`)
  }

  /** Sends a changeset through the queue again. `force` counts only if it is stopped, and agents may force. */
  async retry(changeset: Changeset, force: boolean, cause: Cause): Promise<void> {
    const { queue, admission } = this.parts
    if (force && changeset.outcome.status === 'stopped' && admission.agentsMayForce) await this.force(changeset, cause)
    else queue.submit(changeset.id, cause)
  }

  /** Forces a stopped changeset. Any other open changeset is only tried again. */
  force({ id }: Changeset, cause: Cause, reason?: string): Promise<void> {
    const { life, queue } = this.parts
    return queue.whenStill(id, () => {
      life.apply(id, { type: 'forced', by: cause.actor, reason }, cause)
      queue.submit(id, cause)
    })
  }

  /** The changeset's work stays pinned for a while, in case that was a mistake. */
  async close({ id }: Changeset, type: 'discarded' | 'rejected', cause: Cause, reason?: string): Promise<Changeset> {
    const { changesets, life, queue, pins } = this.parts
    await queue.whenStill(id, () => life.apply(id, { type, by: cause.actor, reason }, cause))
    await pins.pin([id])
    return changesets.get(id)
  }

  /** Revokes an agent, and with that discards those of its changesets that would land by themselves. */
  async revoke(agent: string, cause: Cause): Promise<void> {
    const { store, agents, changesets, life } = this.parts
    const reason = `${agent} was revoked.`
    const event = { type: 'discarded', by: cause.actor, reason } as const
    const waiting = changesets.openOf(agent).filter((one) => isOnItsWay(one) && !isHalfLanded(one))
    store.transaction(() => {
      agents.revoke(agent, cause)
      for (const { id } of waiting) if (life.allows(id, event)) life.apply(id, event, cause)
    })
    // This pins them, and waits for any whose branch is being moved.
    const discards = waiting.map((changeset) =>
      this.close(changeset, 'discarded', cause, reason).catch((error: unknown) => {
        // The changeset was being published already.
        if (!(error instanceof Failure && error.code === 'wrong_status')) throw error
      }),
    )
    await Promise.all(discards)
  }

  /** Ends `earlier` in favour of `by`, except for a changeset that may be on the branch already. */
  supersede(earlier: readonly Changeset[], by: Changeset, cause: Cause): void {
    const { store, changesets, coordination, life } = this.parts
    for (const old of earlier) {
      const replaced = supersession(old, by)
      const event = { type: 'superseded', by: cause.actor, reason: supersededReason(replaced, by) } as const
      store.transaction(() => {
        if (!life.allows(old.id, event) || !life.apply(old.id, event, cause)) return
        changesets.amend(by.id, { superseded: [...(changesets.get(by.id).superseded ?? []), replaced] })
        if (replaced.left_out.length === 0 || old.session === undefined) return
        // The answer says so too, but it may never arrive.
        const text = `Your changeset ${old.id} will not land: ${event.reason}`
        coordination.mailbox.post(old.agent, { agent: HOST, changeset: old.id, untrusted: { text } }, cause)
      })
    }
  }

  async resolve(
    { id }: Changeset,
    resolutions: readonly Resolution[],
    message: string | undefined,
    cause: Cause,
  ): Promise<void> {
    const { store, coordination, changesets, life, queue, pins } = this.parts
    await queue.ticketOf(id)?.finished
    const changeset = changesets.get(id)
    const { outcome, revision } = changeset
    if (outcome.status === 'landed' || (revision > 1 && outcome.status === 'waiting')) return
    if (!outcome.conflicts) throw wrongStatus(changeset, 'Only one with a conflict can be resolved.')
    const request = { resolutions, message: message?.trim() || changeset.message, blobs: changesets.blobsOf(changeset) }
    const { blobs, ...content } = await resolvedDraft(coordination, changeset, {
      ...request,
      isByOperator: cause.actor === OPERATOR,
    })
    if (content.parts.length === 0) {
      const hint = cause.actor === OPERATOR ? 'Discard it.' : 'Withdraw it.'
      throw nothingToLand('resolved like this, each file is as the branch has it', hint)
    }
    await queue.whenStill(id, () => {
      store.transaction(() => {
        if (!life.apply(id, { type: 'resolved', revision, content }, cause)) return
        changesets.setBlobs(id, blobs)
        if (cause.actor === OPERATOR) this.#tellResolved(changeset, resolutions, cause)
      })
      queue.submit(id, cause)
    })
    await pins.tryToPin([id])
  }

  #tellResolved({ id, agent }: Changeset, resolutions: readonly Resolution[], cause: Cause): void {
    if (agent === OPERATOR || agent === HOST) return
    const how = resolutions.slice(0, MAX_RESOLUTIONS_TOLD).map(describeResolution)
    if (resolutions.length > how.length) how.push(`And ${resolutions.length - how.length} more files.`)
    const lead = `The operator resolved the conflict of your changeset ${id}. Read these files again before you edit them:`
    const untrusted = { text: [lead, ...how].join('\n') }
    this.parts.coordination.mailbox.post(agent, { agent: HOST, changeset: id, needs_nothing: true, untrusted }, cause)
  }
}
