import type { ChangesetStatus, Outcome } from '@shared/changesets'
import { Failure } from '@shared/failure'
import { type Changeset, isHalfLanded, isOpen, type Landed, partsToLand } from '../changesets/changeset'
import { type Draft, workHashOf } from '../changesets/draft'

/** Why a pass through the queue has not landed a changeset. The changeset stays open. */
export interface Setback extends Outcome {
  status: 'stopped' | 'waiting' | 'conflict' | 'failed_checks' | 'failed'
  /** For each project with conflicts, the tip that the changeset met. */
  conflictedAt?: ReadonlyMap<string, string | null>
  /** For a wait on a checkout: another try is due once one of these files is touched. With none, at any time. */
  watch?: readonly string[]
}

export type LifeEvent =
  | { type: 'set_back'; setback: Setback }
  | { type: 'forced'; by: string; reason?: string }
  /** `revision` is the revision that the new content was made from. */
  | { type: 'resolved'; revision: number; content: Omit<Draft, 'blobs'> }
  /** Branches have moved. `landed` has the commits, by project. */
  | { type: 'published'; landed: ReadonlyMap<string, Landed> }
  | { type: 'discarded' | 'rejected' | 'superseded' | 'reverted'; by: string; reason?: string }

export interface State {
  changeset: Changeset
  /** Its branch is being moved, or that was cut short, so only git knows whether it has landed. */
  mayBeOnBranch: boolean
}

const IN_DOUBT = 'Its land was interrupted, and whether it reached the branch is not known yet.'

export function wrongStatus({ id, outcome }: Changeset, wanted: string): Failure {
  return new Failure('wrong_status', `The changeset ${id} has the status "${outcome.status}". ${wanted}`)
}

/**
 * The only way in which a changeset's state moves. Returns the next record, the same record if the event changes
 * nothing, or the reason why the event is not allowed. docs/architecture.md has this function as a diagram.
 */
export function transition({ changeset, mayBeOnBranch }: State, event: LifeEvent): Changeset | Failure {
  const is = (...statuses: ChangesetStatus[]): boolean => statuses.includes(changeset.outcome.status)
  const refuse = (why: string): Failure => wrongStatus(changeset, why)
  switch (event.type) {
    case 'set_back':
      return isOpen(changeset) ? setBack(changeset, event.setback) : refuse('It has left the queue.')
    case 'forced': {
      if (!is('stopped')) return changeset
      const forced = { by: event.by, reason: event.reason, over: changeset.outcome.stopped_by ?? [] }
      return { ...changeset, outcome: { status: 'queued' }, forced }
    }
    case 'resolved': {
      const { revision, content } = event
      if (is('landed')) return changeset
      if (!isOpen(changeset) || changeset.revision !== revision) return refuse('It changed meanwhile.')
      if (mayBeOnBranch) return refuse(IN_DOUBT)
      return {
        ...changeset,
        ...content,
        outcome: { status: 'queued' },
        revision: revision + 1,
        workHash: workHashOf(content),
      }
    }
    case 'published':
      // What git has is never refused.
      return is('landed', 'reverted') ? changeset : published(changeset, event.landed)
    case 'reverted':
      if (is('reverted')) return changeset
      if (!is('landed')) return refuse('Only one that has landed can be reverted.')
      break
    case 'discarded':
    case 'rejected':
    case 'superseded':
      if (is(event.type)) return changeset
      if (!isOpen(changeset)) return refuse(`Only one that can still land can be ${event.type}.`)
      if (mayBeOnBranch) return refuse(IN_DOUBT)
      if (event.type === 'superseded' && isHalfLanded(changeset)) return refuse('A part of it has landed.')
  }
  return { ...changeset, outcome: { status: event.type, by: event.by, reason: event.reason } }
}

function setBack(changeset: Changeset, setback: Setback): Changeset {
  const { conflictedAt, watch: _, ...outcome } = setback
  if (isHalfLanded(changeset)) {
    const landed = changeset.parts.filter((part) => part.landed).map((part) => part.project)
    const missing = partsToLand(changeset).map((part) => part.project)
    const half = `It was interrupted after landing in ${landed.join(', ')}, and is still missing in ${missing.join(', ')}.`
    outcome.reason = `${half} ${outcome.reason ?? ''}`.trim()
  }
  const next = JSON.stringify(outcome) === JSON.stringify(changeset.outcome) ? changeset : { ...changeset, outcome }
  if (!conflictedAt) return next
  return { ...next, parts: next.parts.map((part) => ({ ...part, conflictAt: conflictedAt.get(part.project) })) }
}

/** A changeset has landed once all of its parts have. */
function published(changeset: Changeset, landed: ReadonlyMap<string, Landed>): Changeset {
  const parts = changeset.parts.map(({ landed: before, ...part }) => ({
    landed: landed.get(part.project) ?? before,
    ...part,
  }))
  if (parts.some((part) => !part.landed)) return { ...changeset, parts }
  const commits = parts.flatMap(
    (part) => part.landed?.commits.map((commit) => ({ project: part.project, commit })) ?? [],
  )
  const outcome: Outcome = { status: 'landed', commits, rebased: parts.some((part) => part.landed?.rebased) }
  // Git has the changes now, and a landed changeset is kept for long.
  const emptied = parts.map((part) => ({ ...part, overrides: [], steps: [] }))
  return { ...changeset, outcome, parts: emptied, sent: [], follows: undefined }
}
