import { type Cause, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { lineCommentText, type Remarks, type Review, type Verdict } from '@shared/reviews'
import { titleOf } from '../../coordination/sessions/session'
import { type Changeset, isOpen } from '../changesets/changeset'
import { wrongStatus } from '../life/transition'
import type { Needs } from '../parts'

// Reviews kept in addition to each reviewer's approval of the present revision.
const MAX_OTHER_REVIEWS = 20
const DEEDS: Record<Verdict, string> = { approve: 'Approved', reject: 'Rejected', comment: 'Comments on' }

type VerdictParts = Needs<'store' | 'coordination' | 'changesets' | 'decisions' | 'assessment' | 'waits'>

interface ReviewRequest extends Remarks {
  verdict: Verdict
  /** The revision that the reviewer saw. Default: the present one. */
  revision?: number
}

/** Takes the reviews of owners and of the operator. */
export class Verdicts {
  constructor(private readonly parts: VerdictParts) {}

  /** The reviewer is `cause.actor`. A verdict that has had its effect already changes nothing. */
  async give(changeset: Changeset, request: ReviewRequest, cause: Cause): Promise<void> {
    const { changesets, decisions, assessment, waits } = this.parts
    const { verdict, lines, revision = changeset.revision } = request
    const comment = request.comment?.trim() || undefined
    const { id, outcome } = changeset
    if (outcome.status === (verdict === 'reject' ? 'rejected' : verdict === 'approve' && 'landed')) return
    if (verdict === 'comment' && !comment && !lines?.length)
      throw new Failure('invalid_arguments', 'The comment is empty.')
    if (isOpen(changeset) && !assessment.applies(changeset) && (cause.actor !== OPERATOR || verdict === 'approve'))
      throw new Failure('no_review', `The changeset ${id} is for a branch that needs no review.`)
    if (isOpen(changeset) && cause.actor !== OPERATOR) await this.#checkOwner(changeset, cause.actor)
    const present = changesets.get(id)
    if (!isOpen(present)) throw wrongStatus(present, 'Only one that can still land can be reviewed.')
    if (revision !== present.revision)
      throw new Failure('changeset_changed', `The changeset ${id} has changed since you read it.`)

    if (verdict === 'reject') await decisions.close(changeset, 'rejected', cause, comment)
    const review = { by: cause.actor, verdict, revision, at: Date.now(), untrusted: { comment, lines } }
    this.#record(changesets.get(id), review, cause)
    if (verdict === 'approve') waits.release(id, 'review')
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
    const { id, agent, message, reviews: earlier = [] } = changeset
    const counts = (one: Review): boolean => one.verdict === 'approve' && one.revision === changeset.revision
    const all = [...earlier.filter((one) => !(counts(one) && counts(review) && one.by === review.by)), review]
    const reviews = all.filter((one, index) => counts(one) || index >= all.length - MAX_OTHER_REVIEWS)
    const text = remarksText(id, review)
    store.transaction(() => {
      changesets.amend(id, { reviews })
      if (counts(review) || text) changesets.announce(changeset, counts(review) ? 'approved' : 'commented', cause)
      if (text && agent !== OPERATOR)
        coordination.mailbox.post(
          agent,
          { agent: review.by, changeset: id, untrusted: { title: titleOf(message), text } },
          cause,
        )
    })
  }
}

/** Nothing if there is nothing to add to the changeset's outcome, which has a rejection's comment as its reason. */
function remarksText(id: string, { verdict, untrusted: { comment, lines = [] } }: Review): string | undefined {
  const onLines = lines.map(lineCommentText)
  const remarks = [...(comment && verdict !== 'reject' ? [comment] : []), ...onLines]
  return remarks.length > 0 ? [`${DEEDS[verdict]} your changeset ${id}:`, ...remarks].join('\n') : undefined
}
