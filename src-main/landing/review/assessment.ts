import { HOST, OPERATOR } from '@shared/events'
import { lastReviewedRound, type ReviewedPath } from '@shared/reviews'
import { entryAfter } from '../../base/git/entries'
import { titleOf } from '../../coordination/sessions/session'
import type { PlannedPart } from '../build/candidate'
import { type Changeset, isHalfLanded, type Part, partsToLand } from '../changesets/changeset'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'

const MAX_NAMED_REVIEWERS = 8
// No changeset has this revision.
const WITHDRAWN = 0

type Work = Pick<Part, 'project' | 'ref' | 'base' | 'overrides' | 'steps'>

/** Works out which of a changeset's paths still need an approval, and asks their owners for it. */
export class Assessment {
  constructor(private readonly parts: Needs<'store' | 'agents' | 'coordination' | 'changesets' | 'policy'>) {}

  applies({ parts }: Changeset): boolean {
    return parts.some(({ ref }) => this.parts.policy.applies(ref))
  }

  /**
   * Its paths as they were sent, or as `planned` would change the branch. A merge can take an edit to a renamed file
   * with other owners, or put a comment inside a string, so both must be cleared.
   */
  async pathsOf(changeset: Changeset, planned?: readonly PlannedPart[]): Promise<ReviewedPath[]> {
    const { policy, coordination, changesets } = this.parts
    const merged = planned?.map(({ part, lane, steps }): Work => ({ ...part, base: lane.tip, overrides: [], steps }))
    const approvers = approversOf(changeset)
    const blobs = changesets.blobsOf(changeset)
    const paths: ReviewedPath[][] = []
    for (const { project: name, ref, base, overrides, steps } of merged ?? partsToLand(changeset)) {
      if (!policy.applies(ref)) continue
      const project = coordination.targets.project(name)
      const copies = new Map(overrides.map((change) => [change.path, entryAfter(change)]))
      const edits = steps
        .flatMap((step) => step.changes)
        .map(async (change) => {
          const { path } = change
          const before = copies.has(path) ? copies.get(path) : await project.repository.objects.entry(base, path)
          return { path, before, after: entryAfter(change) }
        })
      const proposal = { project, ref, edits: await Promise.all(edits), blobs }
      paths.push(await policy.assess(proposal, changeset.agent, approvers))
    }
    return paths.flat()
  }

  /** The wait for review, if the changeset needs one. */
  async hold(changeset: Changeset, planned?: readonly PlannedPart[]): Promise<Setback | undefined> {
    if (!this.applies(changeset) || isHalfLanded(changeset)) return undefined
    const open = (await this.pathsOf(changeset, planned)).filter((path) => path.cleared_by === undefined)
    if (open.length === 0) return undefined
    const isAgent = (name: string): boolean => this.parts.agents.find(name)?.revoked === false
    const reviewers = [...new Set(open.flatMap((path) => path.owners))].filter(isAgent)
    this.#ask(changeset, reviewers)
    const named = reviewers.slice(0, MAX_NAMED_REVIEWERS).join(', ')
    const who = open.every((path) => path.owners.some(isAgent)) ? `an owner (${named}) or the operator` : 'the operator'
    const reason = `${open.length === 1 ? '1 file needs' : `${open.length} files need`} the approval of ${who}.`
    // Its gates may have passed during this wait.
    const { waiting_for, checks } = this.parts.changesets.get(changeset.id).outcome
    return { status: 'waiting', waiting_for: 'review', reason, checks: waiting_for === 'review' ? checks : undefined }
  }

  /** Takes back the requests that owners have not read. They are asked anew if the changeset comes to wait again. */
  stopAsking({ id, asked }: Changeset): void {
    const { changesets, coordination } = this.parts
    if (!asked || asked.revision === WITHDRAWN) return
    const letters = asked.owners.flatMap((name) => coordination.mailbox.unread(name))
    coordination.mailbox.remove(letters.filter(({ notice }) => notice.agent === HOST && notice.changeset === id))
    changesets.amend(id, { asked: { ...asked, revision: WITHDRAWN } })
  }

  /** Each owner is asked once for each revision. */
  #ask(changeset: Changeset, owners: readonly string[]): void {
    const { store, changesets, coordination } = this.parts
    const { id, agent, revision, message, call } = changeset
    const { asked, reviews } = changesets.get(id)
    const told = asked?.revision === revision ? asked.owners : []
    const untold = owners.filter((name) => !told.includes(name))
    if (untold.length === 0 || !changesets.findOpen(id)) return
    const text =
      `${agent}'s changeset ${id} changes files that you own, and waits for your review. ` +
      'Read it with changeset_status and diff: true, and answer with review. Give both this "changeset".' +
      (lastReviewedRound(reviews) ? ' It is a new version: since_review: true shows only what has changed.' : '')
    const about = { agent: HOST, changeset: id, untrusted: { title: titleOf(message), text } }
    store.transaction(() => {
      changesets.amend(id, { asked: { revision, owners: [...told, ...untold] } })
      for (const name of untold) coordination.mailbox.post(name, about, { actor: HOST, call })
    })
  }
}

/** What the operator lands, such as a revert, has the operator's approval. */
function approversOf({ agent, revision, reviews = [] }: Changeset): string[] {
  const approvals = reviews.filter((review) => review.verdict === 'approve' && review.revision === revision)
  return agent === OPERATOR ? [OPERATOR] : approvals.map((review) => review.by)
}
