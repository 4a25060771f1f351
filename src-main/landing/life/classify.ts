import { Failure } from '@shared/failure'
import { type Changeset, isOpen } from '../changesets/changeset'
import { NOTHING_TO_LAND, workHashOf } from '../changesets/draft'
import { isOvertaken, type Sequel, supersedes } from '../changesets/succession'
import type { LandRequest } from '../land-request'

/** What the host knows that bears on a request. */
export interface Known {
  askedHash: string
  /** The changeset that the request names with `changeset`. */
  byId?: Changeset
  /** The agent's newest changeset with the request's `request_id`. */
  byRequestId?: Changeset
  /** The changeset of the agent's latest call, if that call asked for the same. */
  latest?: Changeset
  /** The changesets that were open when the request came, except those of the agent's other sessions. */
  open: readonly Changeset[]
  hasWorktree: boolean
  isReplay: boolean
}

type Meaning =
  /** The changeset is closed, so the request gets the first answer again. */
  | { kind: 'repeat'; of: Changeset }
  /** An open changeset goes through the queue again. */
  | { kind: 'retry'; of: Changeset }
  | { kind: 'error'; failure: Failure }

/** The files decide: read them, and ask again. `toCompare` says that they cannot become new work. */
type Unread = { kind: 'unread'; toCompare: boolean }

/** What a request's files came to. */
export interface ReadWork extends Sequel {
  /** The open changesets that have the same files, but made them from other versions. */
  outgrows?: readonly string[]
}

/** New work, and the open changesets that it takes the place of. */
export type NewWork<Work> = { kind: 'new'; work: Work; replaces: Changeset[] }

/** What a request to land means. `work` is what its files came to, or why they could not be read. */
export function classify(request: LandRequest, known: Known): Meaning | Unread
export function classify<Work extends ReadWork>(
  request: LandRequest,
  known: Known,
  work: Work | Failure,
): Meaning | NewWork<Work>
export function classify(
  request: LandRequest,
  known: Known,
  work?: ReadWork | Failure,
): Meaning | Unread | NewWork<ReadWork> {
  const { changes, paths, requestId } = request
  const { askedHash, byId, byRequestId, latest, open } = known
  const hasMessageOf = ({ message }: Changeset): boolean => (request.message?.trim() || message) === message
  if (changes && paths) return error('invalid_arguments', 'Send "changes" or "paths", not both.')

  if (byId) {
    if (!changes || byId.askedHash === askedHash) return again(byId)
    const hint = 'Send "changeset" alone to land it as it is, or "changes" alone for changed work.'
    return error('invalid_arguments', `These are not the changes of ${byId.id}.`, hint)
  }

  if (byRequestId) {
    const { status } = byRequestId.outcome
    const isFromWorktree = byRequestId.source === 'worktree'
    const isBare = !changes && !paths && !known.hasWorktree && hasMessageOf(byRequestId) && !isFromWorktree
    // Until it has landed, a request id may also bring changed work.
    if (isBare || status === 'landed' || status === 'reverted') {
      const isSameCall = byRequestId.askedHash === askedHash && (hasMessageOf(byRequestId) || !isFromWorktree)
      if (!isBare && !isSameCall) return reused(byRequestId)
      if (changes || status !== 'landed') return again(byRequestId)
      // A call that takes its changes from disk reads the same whatever the files hold by now.
      if (!work) return { kind: 'unread', toCompare: true }
      const isOtherWork = !(work instanceof Failure) && workHashOf(work) !== byRequestId.workHash
      return isOtherWork ? reused(byRequestId) : again(byRequestId)
    }
  }

  const isLatestAgain = latest?.outcome.status === 'landed' && hasMessageOf(latest) && requestId === latest.requestId
  if (isLatestAgain && changes) return again(latest)
  // Work that is sent again after a later change to one of its files is a new decision, unless its id says otherwise.
  const repeatable = open.filter((one) => one.id === byRequestId?.id || !isOvertaken(one, open))
  const sameCall = changes && repeatable.find((one) => one.askedHash === askedHash && isUndecided(one))
  if (sameCall) return again(sameCall)

  if (!work) return { kind: 'unread', toCompare: false }
  if (work instanceof Failure) {
    const hasNothingNew = work.code === NOTHING_TO_LAND || work.code === 'session_ended'
    return isLatestAgain && hasNothingNew ? again(latest) : { kind: 'error', failure: work }
  }
  const workHash = open.length > 0 ? workHashOf(work) : undefined
  const isSameEdit = (one: Changeset): boolean =>
    isUndecided(one) ? !work.outgrows?.includes(one.id) : startOf(one) === startOf(work)
  const sameWork = repeatable.find((one) => one.workHash === workHash && isSameEdit(one))
  if (sameWork && (isOpen(sameWork) || sameWork.outcome.status === 'landed')) return again(sameWork)
  // The agent hears nothing of a replay, so a replay takes none of its work away.
  return {
    kind: 'new',
    work,
    replaces: known.isReplay ? [] : open.filter((one) => isOpen(one) && supersedes(work, one)),
  }
}

function again(of: Changeset): Meaning {
  return { kind: isOpen(of) ? 'retry' : 'repeat', of }
}

function error(code: string, message: string, hint?: string): Meaning {
  return { kind: 'error', failure: new Failure(code, message, { hint }) }
}

function reused({ id }: Changeset): Meaning {
  const hint = 'Give each new changeset a request_id of its own.'
  return error('request_id_reused', `This request_id has landed other changes, as ${id}.`, hint)
}

/** After a conflict or a failure, the same files on a newer base are new work. Until then they are a repeat. */
function isUndecided({ outcome }: Changeset): boolean {
  return ['queued', 'stopped', 'waiting'].includes(outcome.status)
}

function startOf({ parts }: Pick<Changeset, 'parts'>): string {
  return JSON.stringify(parts.map((part) => [part.base, part.overrides]))
}
