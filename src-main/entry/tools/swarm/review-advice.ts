import type { ChangesetView } from '@shared/changesets'
import { actorName, firstAndRest } from '@shared/sentences'
import { commentersOf, lastReviewedRound, type Review } from '@shared/reviews'

// An answer stays readable. The window shows all that are kept.
const MAX_SHOWN = 20

type ShownReview = Pick<Review, 'by' | 'verdict' | 'untrusted'> & { lapsed?: true; on_earlier?: string }

export function reviewsShown({ reviews, revision: present }: ChangesetView): ShownReview[] | undefined {
  return reviews?.slice(-MAX_SHOWN).map(({ by, verdict, revision, changeset, untrusted }) => ({
    by,
    verdict,
    ...(verdict === 'approve' && revision !== present && { lapsed: true }),
    ...(changeset !== undefined && { on_earlier: changeset }),
    untrusted,
  }))
}

export function waitAdvice({ waiting_for }: ChangesetView): string {
  return waiting_for === 'review'
    ? 'It lands once it is approved, and a notice tells you. Send a new version only if a reviewer or a check asks for one.'
    : 'It lands by itself when that clears, and a notice tells you. Do not send it again or work around it.'
}

/** For the author of a waiting changeset that has been commented on. Nothing if there is no comment to answer. */
export function commentAdvice(view: ChangesetView): { headline: string; guidance: string } | undefined {
  const commenters = commentersOf(view)
  if (commenters.length === 0) return undefined
  const names = firstAndRest(commenters.map((name) => actorName(name)))
  return {
    headline: `Not landed yet: it waits for ${view.waiting_for}, and has comments from ${names}.`,
    guidance:
      'Read reviews. If a change is asked for, make it and call commit_and_land with all of this work, not only the ' +
      'change: the new changeset takes the place of this one and keeps its comments. If nothing needs to change, go on ' +
      'waiting with changeset_status.',
  }
}

/** Only its own agent can force, resolve or withdraw a changeset, so others are not told to. */
export function adviceForOthers({ agent, status, waiting_for, checks, reviews }: ChangesetView): string {
  if (status === 'failed_checks') return `It is ${agent}'s, who is told to mend it. It needs no review until then.`
  if (waiting_for !== 'review') return `It is ${agent}'s, who is told what becomes of it. You need do nothing.`
  const gates = checks ? ' Its gates have passed.' : ''
  const since = lastReviewedRound(reviews)
    ? ' With since_review: true, it shows only what has changed since the last review.'
    : ''
  return `It is ${agent}'s.${gates} If you were asked to review it and have not answered yet, read it with changeset_status and diff: true, and call review.${since}`
}
