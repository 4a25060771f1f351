import type { Superseded } from '@shared/changesets'
import { firstAndRest } from '@shared/sentences'
import { Footprint } from '../build/footprint'
import type { Setback } from '../life/transition'
import { type Changeset, isHalfLanded, netChanges, type Part, type Predecessor, targetOf } from './changeset'

// The rules between the changesets of one agent: which replaces which, and which lands after which. All are pure.

/** Work that an agent has just sent. */
export interface Sequel extends Pick<Changeset, 'session' | 'source' | 'parts' | 'files' | 'requestId'> {
  /** The work is everything that differs in the session's worktree. */
  isWholeTake: boolean
  /** Its session was begun with `task_start`, and not merely for a commit. */
  isOfTask: boolean
}

/** Whether the changeset lands without a further decision. */
export function isOnItsWay({ outcome }: Pick<Changeset, 'outcome'>): boolean {
  return outcome.status === 'queued' || outcome.status === 'waiting'
}

function sharesFile(earlier: Changeset, sequel: Pick<Sequel, 'files'>): boolean {
  const footprint = new Footprint()
  footprint.add(earlier.files)
  return footprint.meets(sequel.files)
}

function isForSameBranch(a: Part, b: Part): boolean {
  return a.project === b.project && targetOf(a) === targetOf(b)
}

function filesLeftOut(earlier: Changeset, sequel: Pick<Sequel, 'files'>): string[] {
  const kept = new Set(sequel.files)
  return earlier.files.filter((file) => !kept.has(file))
}

/** Whether `sequel` takes the place of an open changeset. */
export function supersedes(sequel: Sequel, earlier: Changeset): boolean {
  if (isHalfLanded(earlier)) return false
  const isSameSession = earlier.session === sequel.session
  const isTakenAgain = isSameSession && sequel.isWholeTake && earlier.source === 'worktree'
  if (!isOnItsWay(earlier)) {
    const isSameRequest = sequel.requestId !== undefined && sequel.requestId === earlier.requestId
    return isTakenAgain || isSameRequest || sharesFile(earlier, sequel)
  }
  const goesElsewhere = earlier.parts.some((part) =>
    sequel.parts.some((other) => other.project === part.project && !isForSameBranch(part, other)),
  )
  if (goesElsewhere) return false
  // A changeset that is only queued has had no answer yet: the two were sent side by side, and both are meant.
  const isSentAgain = isSameSession && earlier.outcome.status === 'waiting' && !filesLeftOut(earlier, sequel).length
  return isTakenAgain || isSentAgain
}

/** Whether `sequel` must not pass an open changeset that it leaves in place. */
export function follows(sequel: Sequel, earlier: Changeset): boolean {
  const sharesBranch = earlier.parts.some((part) => sequel.parts.some((other) => isForSameBranch(part, other)))
  return sharesBranch && ((sequel.isOfTask && earlier.session === sequel.session) || sharesFile(earlier, sequel))
}

/** Whether `earlier` would land by itself, and a later open changeset would then change one of its files. */
export function isOvertaken(earlier: Changeset, open: readonly Changeset[]): boolean {
  const isLater = (one: Changeset): boolean => one.follows?.some(({ changeset }) => changeset === earlier.id) === true
  return isOnItsWay(earlier) && open.some((one) => isLater(one) && sharesFile(earlier, one))
}

export function supersession(earlier: Changeset, by: Changeset): Superseded {
  const { begunAnew = [] } = by.follows?.find(({ changeset }) => changeset === earlier.id) ?? {}
  return { changeset: earlier.id, left_out: [...filesLeftOut(earlier, by), ...(isOnItsWay(earlier) ? begunAnew : [])] }
}

export function supersededReason({ left_out }: Superseded, by: Changeset): string {
  const names = firstAndRest(left_out.map((file) => JSON.stringify(file)))
  return `${by.id} replaces it${left_out.length > 0 ? `, and leaves out its changes to ${names}` : ''}.`
}

/** The `open` changesets that must land first, oldest first. A changeset that needs a decision holds up nothing. */
export function aheadOf({ follows: earlier }: Changeset, open: readonly Changeset[]): Changeset[] {
  const ids = new Set(earlier?.map(({ changeset }) => changeset))
  return open.filter((one) => ids.has(one.id) && isOnItsWay(one))
}

/** The wait of a changeset that is behind the given changeset. Both wait for the same thing. */
export function waitingBehind({ id, outcome }: Changeset): Setback {
  const reason = `It lands after ${id}, which was sent before it.`
  return { status: 'waiting', waiting_for: outcome.waiting_for ?? 'checks', behind: id, reason }
}

/** Whether a changeset is shown as waiting behind another, and that is no longer how things stand. */
export function hasOutdatedWait({ outcome }: Changeset, open: readonly Changeset[]): boolean {
  if (outcome.behind === undefined) return false
  const ahead = open.find(({ id }) => id === outcome.behind)
  return !ahead || !isOnItsWay(ahead) || waitingBehind(ahead).waiting_for !== outcome.waiting_for
}

/** An earlier changeset's versions, as the later one's edits were made to them. */
export function asEdited({ versions }: Predecessor): Predecessor['versions'] {
  return versions.map(({ project, change, synced }) => ({ project, change: synced ?? change }))
}

/**
 * Parts whose files count as edits of `versions`. For the later of two changesets, that leaves only its own edits to
 * be merged. For the earlier one, whose versions these are, it leaves nothing to change in those files.
 */
export function editedFrom(parts: readonly Part[], versions: Predecessor['versions']): Part[] {
  return parts.map((part) => {
    const changes = versions.filter(({ project }) => project === part.project).map(({ change }) => change)
    return { ...part, overrides: netChanges([{ changes: part.overrides }, { changes }]) }
  })
}
