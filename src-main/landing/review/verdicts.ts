import { type Cause, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { lineCommentText, type Remarks, type Review, type Verdict } from '@shared/reviews'
import { Signal } from '@shared/signal'
import { titleOf } from '../../coordination/sessions/session'
import { type Changeset, isOpen } from '../changesets/changeset'
import { wrongStatus } from '../life/transition'
import type { Needs } from '../parts'
import { carriedFrom, isApprovalOf, keptReviews } from './rounds'

const DEEDS: Record<Verdict, string> = { approve: 'Approved', reject: 'Rejected', comment: 'Comments on' }

type VerdictParts = Needs<'store' | 'coordination' | 'changesets' | 'decisions' | 'assessment' | 'waits'>

interface ReviewRequest extends Remarks {
  verdict: Verdict
  /** The revision that the reviewer saw. Default: the present one. */
  revision?: number
}

/** Takes the reviews of owners and of the operator. */
export class Verdicts {
  /** Fires with the id of a changeset that has been commented on, once that is stored. */
  readonly commented = new Signal<string>()

  constructor(private readonly parts: VerdictParts) {}

  /** The reviewer is `cause.actor`. A verdict that has had its effect already changes nothing. */
  async give(changeset: Changeset, request: ReviewRequest, cause: Cause): Promise<void> {
    const { changesets, decisions, assessment, waits } = this.parts
    const { verdict, lines, revision = changeset.revision } = request
    const comment = request.comment?.trim() || undefined
    const { id } = changeset
    if (verdict === 'comment' && !comment && !lines?.length)
      throw new Failure('invalid_arguments', 'The comment is empty.')
    if (isOpen(changeset) && !assessment.applies(changeset) && (cause.actor !== OPERATOR || verdict === 'approve'))
      throw new Failure('no_review', `The changeset ${id} is for a branch that needs no review.`)
    if (isOpen(changeset) && cause.actor !== OPERATOR) await this.#checkOwner(changeset, cause.actor)
    const review = { by: cause.actor, verdict, revision, at: Date.now(), untrusted: { comment, lines } }
    const present = changesets.get(id)
    if (!isOpen(present)) return this.#giveLate(present, review, cause)
    if (revision !== present.revision && verdict !== 'comment')
      throw new Failure('changeset_changed', `The changeset ${id} has changed since you read it.`)

    if (verdict === 'reject') {
      await decisions.close(changeset, 'rejected', cause, comment).catch((error: unknown) => {
        // It has landed meanwhile.
        if (!isOpen(changesets.get(id))) this.#giveLate(changesets.get(id), review, cause)
        throw error
      })
    }
    this.#record(changesets.get(id), review, cause)
    if (verdict === 'approve') waits.release(id, 'review')
  }

  /** The changeset ended while it was being read. The verdict comes too late, but what was written still counts. */
  #giveLate(changeset: Changeset, review: Review, cause: Cause): void {
    const { by, verdict, untrusted } = review
    const isReviewer = by === OPERATOR || changeset.asked?.owners.includes(by) === true
    const isKept = isReviewer && (untrusted.comment !== undefined || Boolean(untrusted.lines?.length))
    const isRepeat = changeset.reviews?.some((one) => one.by === by && wordsOf(one) === wordsOf(review))
    if (isKept && !isRepeat) this.#record(changeset, { ...review, verdict: 'comment' }, cause)
    const isMet = changeset.outcome.status === (verdict === 'reject' ? 'rejected' : 'landed')
    if (verdict === 'comment' ? isKept : isMet) return
    const kept = isKept ? ` Your comments have gone to ${changeset.agent} all the same.` : ''
    throw wrongStatus(changeset, `Only one that can still land can be reviewed.${kept}`)
  }

  async #checkOwner(changeset: Changeset, reviewer: string): Promise<void> {
    const { id, agent, asked, revision } = changeset
    if (reviewer === agent)
      throw new Failure('own_changeset', 'You cannot review your own changeset.', {
        hint: 'Wait for an owner or the operator, or withdraw it.',
      })
    if (asked?.revision === revision && asked.owners.includes(reviewer)) return
    const paths = await this.parts.assessment.pathsOf(changeset)
    if (!paths.some(({ owners }) => owners.includes(reviewer)))
      throw new Failure('not_owner', `You own none of the files that ${id} changes.`, {
        hint: `To give ${agent} your opinion, use send_message.`,
      })
  }

  #record(changeset: Changeset, review: Review, cause: Cause): void {
    const { store, changesets, coordination } = this.parts
    const { id, agent, message } = changeset
    const counts = isApprovalOf(changeset, review)
    const earlier = changeset.reviews ?? []
    const isRenewed = (one: Review): boolean =>
      counts && one.by === review.by && isApprovalOf(changeset, one) && ['', wordsOf(review)].includes(wordsOf(one))
    const next = changesets.open().find((one) => one.superseded?.some((old) => old.changeset === id))
    const text = remarksText(changeset, review)
    store.transaction(() => {
      changesets.amend(id, { reviews: keptReviews(changeset, [...earlier.filter((one) => !isRenewed(one)), review]) })
      if (counts || text) changesets.announce(changeset, counts ? 'approved' : 'commented', cause)
      if (next) {
        changesets.amend(next.id, {
          reviews: keptReviews(next, [...(next.reviews ?? []), carriedFrom(changeset, review)]),
        })
        changesets.announce(next, 'commented', cause)
      }
      if (text && agent !== OPERATOR)
        coordination.mailbox.post(
          next?.agent ?? agent,
          { agent: review.by, changeset: id, untrusted: { title: titleOf(message), text } },
          cause,
        )
      if (review.verdict === 'comment') store.afterCommit(() => this.commented.emit(next?.id ?? id))
    })
  }
}

function wordsOf({ untrusted: { comment = '', lines = [] } }: Review): string {
  return [comment, ...lines.map(lineCommentText)].join('\n')
}

/** Nothing if there is nothing to add to the changeset's outcome, which has a rejection's comment as its reason. */
function remarksText(
  changeset: Changeset,
  { verdict, untrusted: { comment, lines = [] } }: Review,
): string | undefined {
  const remarks = [...(comment && verdict !== 'reject' ? [comment] : []), ...lines.map(lineCommentText)]
  const state = verdict === 'comment' && !isOpen(changeset) ? ` (${changeset.outcome.status} by now)` : ''
  return remarks[0] && [`${DEEDS[verdict]} your changeset ${changeset.id}${state}:`, ...remarks].join('\n')
}
