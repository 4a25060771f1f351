import path from 'node:path'
import { groupBy } from '@shared/group-by'
import { joinPath } from '@shared/paths'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import type { Lane, PlannedPart } from '../build/candidate'
import { Footprint } from '../build/footprint'
import { type Lanes, planChangeset } from '../build/plan-changeset'
import { isHalfLanded, netChanges, partsToLand } from '../changesets/changeset'
import { nothingToLand } from '../changesets/draft'
import { waitingBehind } from '../changesets/succession'
import type { Setback } from '../life/transition'
import type { Needs } from '../parts'
import { awaitLocks, checkoutOfBranch } from '../publish/branch-checkout'
import type { Held } from '../publish/obstacle'
import type { Publication } from '../publish/publisher'
import { incomingOf, surveyCheckout } from '../publish/uncommitted'
import type { Ticket } from './queue'

// The steps of a batch before its gates. Each answers with the changesets that go no further, and moves no state.

export type StepParts = Needs<'log' | 'changesets' | 'life' | 'waits' | 'admission' | 'assessment'>

export interface Sorted {
  setbacks: Map<Ticket, Setback>
  /** Tickets that belong in the next batch. */
  deferred: Ticket[]
}
export type Plans = ReadonlyMap<Ticket, readonly PlannedPart[]>
export type Surveys = Map<Lane, Pick<Publication, 'checkout' | 'adopted'>>

export function failure(error: unknown, log: Log, reason?: string): Setback {
  return { status: 'failed', error: explain(error, 'The land', log), reason }
}

export function heldInCheckout({ reason, watch }: Pick<Held, 'reason' | 'watch'>): Setback {
  return { status: 'waiting', waiting_for: 'checkout', reason, watch }
}

/** In queue order. A changeset that shares a file or task key with an earlier ticket waits for the next batch. */
export async function admit(
  parts: StepParts,
  tickets: Ticket[],
  lanes: Lanes,
  batch: readonly Ticket[],
): Promise<Sorted> {
  const { changesets, admission, log } = parts
  await admission.catchUp(tickets.map(({ changeset }) => changeset))
  const sorted: Sorted = { setbacks: new Map(), deferred: [] }
  const [ahead, taskKeys, admitted] = [new Footprint(), new Set<string>(), new Set<string>()]
  for (const ticket of tickets) {
    if (!ticket.isLive) continue
    const { id, files, taskKey } = ticket.changeset
    const earlier = changesets.aheadOf(ticket.changeset).find((one) => !admitted.has(one.id))
    const isEarlierUnsettled = earlier && batch.some((one) => one.id === earlier.id && one.isLive)
    if (ahead.meets(files) || (taskKey !== undefined && taskKeys.has(taskKey)) || isEarlierUnsettled) {
      sorted.deferred.push(ticket)
      continue
    }
    const own = await judge(parts, ticket, lanes).catch((error) => failure(error, log))
    const setback = own ?? (earlier && waitingBehind(changesets.get(earlier.id)))
    if (setback) sorted.setbacks.set(ticket, setback)
    if (setback || !ticket.isLive) continue
    ahead.add(files)
    if (taskKey !== undefined) taskKeys.add(taskKey)
    admitted.add(id)
  }
  return sorted
}

/** Force cannot help a changeset that would not merge, so its stop says that. */
export async function foreseeConflicts(parts: StepParts, sorted: Sorted, lanes: Lanes): Promise<Sorted> {
  const foreseeing = [...sorted.setbacks].map(async ([ticket, setback]): Promise<[Ticket, Setback]> => {
    return [ticket, setback.status === 'stopped' ? await foresee(parts, ticket, lanes, setback) : setback]
  })
  return { setbacks: new Map(await Promise.all(foreseeing)), deferred: sorted.deferred }
}

async function foresee(
  { changesets, admission }: StepParts,
  { changeset }: Ticket,
  lanes: Lanes,
  stop: Setback,
): Promise<Setback> {
  // Any other fault of the changeset is reported once it is forced.
  const planning = planChangeset(changeset, lanes, changesets.blobsOf(changeset)).catch(() => undefined)
  const { conflicts = [], conflictedAt } = (await planning) ?? {}
  if (conflicts.length === 0) return stop
  if (admission.conflictsComeFirst) return { status: 'conflict', conflicts, conflictedAt }
  return { ...stop, would_conflict: conflicts.map((conflict) => conflict.path), conflicts, conflictedAt }
}

/** The stop rule first, then pause and trust, then review. */
async function judge(parts: StepParts, ticket: Ticket, lanes: Lanes): Promise<Setback | undefined> {
  const { changesets, life, admission, waits, assessment } = parts
  // The heads are read first: a commit that the stop rule has not seen then makes the publish fail.
  for (const part of partsToLand(ticket.changeset)) await lanes.of(part)
  if (!ticket.isLive) return undefined
  changesets.buildOnLanded(ticket.changeset)
  life.countFiles(ticket.changeset)
  if (isHalfLanded(ticket.changeset)) return undefined
  const setback = (await admission.stop(ticket.changeset, ticket.stage === 'checking')) ?? waits.ofAll()
  return setback ?? (ticket.isLive ? assessment.hold(ticket.changeset) : undefined)
}

/** Works out the commits that each changeset becomes on its branches' tips. */
export async function build(parts: StepParts, tickets: Ticket[], lanes: Lanes): Promise<Sorted & { plans: Plans }> {
  const planning = tickets.map((ticket) => plan(parts, ticket, lanes).catch((error) => failure(error, parts.log)))
  const results = await Promise.all(planning)
  const sorted: Sorted = { setbacks: new Map(), deferred: [] }
  const plans = new Map<Ticket, PlannedPart[]>()
  const ahead = new Footprint()
  for (const [index, ticket] of tickets.entries()) {
    const result = results[index] ?? []
    if ('status' in result) {
      sorted.setbacks.set(ticket, result)
      continue
    }
    // A rename can lead a change to another file than the one it named.
    const files = result.flatMap(({ lane, steps }) =>
      netChanges(steps).map((one) => joinPath(lane.project.path, one.path)),
    )
    if (ahead.meets(files)) sorted.deferred.push(ticket)
    else plans.set(ticket, result)
    ahead.add(files)
  }
  return { ...sorted, plans }
}

async function plan(
  { changesets, assessment }: StepParts,
  ticket: Ticket,
  lanes: Lanes,
): Promise<PlannedPart[] | Setback> {
  const { changeset } = ticket
  const { planned, conflicts, conflictedAt } = await planChangeset(changeset, lanes, changesets.blobsOf(changeset))
  if (conflicts.length > 0) return { status: 'conflict', conflicts, conflictedAt }
  const unreviewed = await assessment.hold(ticket.changeset, planned)
  if (unreviewed) return unreviewed
  if (planned.some(({ steps }) => steps.length > 0) || isHalfLanded(changeset)) return planned
  throw nothingToLand('the branch has these very changes already')
}

/** Finds each branch's checkout, and holds the changesets that would overwrite something there. */
export async function survey(plans: Plans, thorough: boolean): Promise<(Sorted & { surveys: Surveys }) | Held> {
  const surveys: Surveys = new Map()
  const setbacks = new Map<Ticket, Setback>()
  const all = [...plans].flatMap(([ticket, planned]) => planned.map((part) => ({ ticket, part })))
  for (const [lane, members] of groupBy(all, ({ part }) => part.lane)) {
    if (lane.remote) continue
    const { checkout, held } = await checkoutOfBranch(lane)
    const obstacle = held ?? (await awaitLocks(lane, checkout))
    if (obstacle) return obstacle
    if (!checkout) continue
    const wasHeld = members.some(({ ticket }) => ticket.changeset.outcome.waiting_for === 'checkout')
    const incoming = new Map(members.map(({ ticket, part }) => [ticket, incomingOf(part)]))
    const { blocked, adopted } = await surveyCheckout(lane, checkout, incoming, thorough || wasHeld)
    for (const [ticket, file] of blocked) {
      const reason = `It would overwrite uncommitted work on ${JSON.stringify(file)} in ${checkout.dir}.`
      setbacks.set(ticket, heldInCheckout({ reason, watch: [path.join(checkout.dir, file), checkout.gitDir] }))
    }
    surveys.set(lane, { checkout, adopted })
  }
  return { setbacks, deferred: [], surveys }
}
