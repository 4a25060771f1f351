import type { Patch } from '@shared/api/swarm'
import { BY_HOST, HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import { lastReviewedRound, type Review } from '@shared/reviews'
import { changesBetween, joinPatches, patchBetween } from '../../base/git/diff-tree'
import { mergeVersions } from '../../base/git/merge-tree'
import { type Changeset, targetOf } from '../changesets/changeset'
import { isOnItsWay } from '../changesets/succession'
import type { Span } from '../inspection'
import type { Needs } from '../parts'

// Reviews kept in addition to each reviewer's approval of the present revision.
const MAX_OTHER_REVIEWS = 100
// How many of an agent's latest changesets are searched for the one that new work mends.
const LOOK_BACK = 20
// No changeset has this revision, so an approval of an earlier round counts for none.
const EARLIER_ROUND = 0

type RoundParts = Needs<
  'store' | 'events' | 'coordination' | 'worktrees' | 'changesets' | 'assessment' | 'inspection' | 'findTask'
>

export function isApprovalOf({ revision }: Changeset, review: Review): boolean {
  return review.verdict === 'approve' && review.revision === revision
}

/** The reviews that a changeset keeps of these. */
export function keptReviews(changeset: Changeset, reviews: readonly Review[]): Review[] {
  return reviews.filter((one, index) => isApprovalOf(changeset, one) || index >= reviews.length - MAX_OTHER_REVIEWS)
}

/** A review of `earlier`, as a later round keeps it. */
export function carriedFrom(earlier: Changeset, review: Review): Review {
  return { changeset: earlier.id, ...review, revision: EARLIER_ROUND }
}

/** Whether somebody has had a say on work that did not land. */
function wantsNextRound({ outcome: { status }, reviews }: Changeset): boolean {
  return status === 'rejected' || (reviews !== undefined && !['landed', 'reverted', 'superseded'].includes(status))
}

/** A changeset that replaces another, or mends one that did not land, is the next round of the same review. */
export class Rounds {
  constructor(private readonly parts: RoundParts) {
    parts.events.appended.listen(({ kind, data }) => {
      if (kind === 'session.started') parts.store.afterCommit(() => this.#brief(String(data.session)))
    })
  }

  /**
   * What the task's earlier agents have left waiting for review, and a new changeset replaces: it is all of a worktree
   * that took up that work, or it answers a review and has every file.
   */
  takenOverBy(changeset: Changeset, isWholeTake: boolean): Changeset[] {
    const { inherits = [] } = this.parts.worktrees.records.get(changeset.session ?? '') ?? {}
    const files = new Set(changeset.files)
    const aimsOf = ({ parts }: Changeset): string[] => parts.map((part) => `${part.project} ${targetOf(part)}`)
    return this.#ofEarlierAgents(changeset.session).filter((one) => {
      if (one.outcome.waiting_for !== 'review' || !aimsOf(one).every((aim) => aimsOf(changeset).includes(aim)))
        return false
      const isTakenAgain = isWholeTake && one.source === 'worktree' && inherits.includes(one.session ?? '')
      return isTakenAgain || (wantsNextRound(one) && one.files.every((file) => files.has(file)))
    })
  }

  /** Gives a new changeset the reviews of its earlier rounds. Call it once it has superseded those that it does. */
  carryOver(id: string): void {
    const { changesets } = this.parts
    const changeset = changesets.get(id)
    const earlier = changeset.superseded?.map((one) => changesets.get(one.changeset)) ?? this.#mendedBy(changeset)
    const [first] = earlier
    if (!first) return
    const all = earlier.flatMap((one) => one.reviews?.map((review) => carriedFrom(one, review)) ?? [])
    const reviews = keptReviews(
      changeset,
      all.toSorted((a, b) => a.at - b.at),
    )
    changesets.amend(id, { firstRound: first.firstRound ?? first.id, reviews: reviews[0] && reviews })
  }

  /** What differs from the last round that was reviewed, leaving out what the target has gained meanwhile. */
  async changedSince(changeset: Changeset): Promise<Patch> {
    const { changesets, inspection } = this.parts
    const reviewed = lastReviewedRound(changeset.reviews)
    if (reviewed === undefined)
      throw new Failure('no_earlier_round', `No earlier version of ${changeset.id} was reviewed.`, {
        hint: 'Read its whole diff.',
      })
    const [before, now] = await Promise.all([inspection.spans(changesets.get(reviewed)), inspection.spans(changeset)])
    const inProjectOf = (spans: Span[], { project }: Span): Span | undefined =>
      spans.find((span) => span.project.name === project.name)
    const dropped = before.filter((span) => !inProjectOf(now, span)).map(undone)
    return joinPatches(await Promise.all([...now.map((span) => between(inProjectOf(before, span), span)), ...dropped]))
  }

  #mendedBy(changeset: Changeset): Changeset[] {
    const { changesets, assessment } = this.parts
    if (!assessment.applies(changeset)) return []
    const files = new Set(changeset.files)
    const own = changesets.list({ agent: changeset.agent, limit: LOOK_BACK })
    const last = [...own, ...this.#ofEarlierAgents(changeset.session)]
      .toSorted((a, b) => b.createdAt - a.createdAt)
      .find((one) => one.id !== changeset.id && one.files.some((file) => files.has(file)))
    // One that still lands by itself is followed, and not mended.
    return last && wantsNextRound(last) && !isOnItsWay(last) ? [last] : []
  }

  /** The changesets of the session's task that other agents sent, and that are no longer at it. Oldest first. */
  #ofEarlierAgents(session = ''): Changeset[] {
    const { coordination, changesets, findTask } = this.parts
    const { agent, taskId = '' } = coordination.sessions.findLive(session) ?? {}
    const isOver = (id: string): boolean => {
      const live = coordination.sessions.findLive(id)
      return !live || live.unattended === true
    }
    return (findTask(taskId)?.sessions ?? [])
      .filter((id) => id !== session && isOver(id))
      .flatMap((id) => changesets.ofSession(id))
      .filter((one) => one.agent !== agent)
  }

  /** The comments went to the earlier agent, so the one that goes on with the task is pointed to them. */
  #brief(session: string): void {
    const { sessions, mailbox } = this.parts.coordination
    const [agent, last] = [sessions.findLive(session)?.agent, this.#ofEarlierAgents(session).at(-1)]
    if (agent === undefined || !last || !wantsNextRound(last)) return
    const text =
      `An earlier agent sent the changeset ${last.id} for this task. It was reviewed, and has not landed. Before you ` +
      'go on, read the reviews with changeset_status, and its changes with diff: true. Then land the whole work.'
    mailbox.post(agent, { agent: HOST, changeset: last.id, needs_nothing: true, untrusted: { text } }, BY_HOST)
  }
}

async function undone({ project: { repository, path }, from, to }: Span): Promise<Patch> {
  return patchBetween(repository, to, await repository.treeish(from), { prefix: path })
}

async function between(before: Span | undefined, now: Span): Promise<Patch> {
  const { repository, path: prefix } = now.project
  if (!before || before.from === now.from) return patchBetween(repository, before?.to ?? now.from, now.to, { prefix })
  const versions = { base: { commit: before.from }, ours: { commit: now.from }, theirs: { commit: before.to } }
  const { tree, conflicts } = await mergeVersions(repository, versions)
  if (conflicts.length === 0) return patchBetween(repository, tree, now.to, { prefix })
  // The earlier round does not fit on the new base, so its files are compared as they were.
  const changes = await Promise.all([before, now].map(({ from, to }) => changesBetween(repository, from, to)))
  const paths = [...new Set(changes.flat().map(({ path }) => path))]
  return patchBetween(repository, before.to, now.to, { prefix, paths })
}
