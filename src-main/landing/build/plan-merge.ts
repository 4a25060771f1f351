import { Failure } from '@shared/failure'
import { firstAndRest } from '@shared/sentences'
import { catchUp, pendingMerges } from '../../base/git/catch-up'
import { changesBetween } from '../../base/git/diff-tree'
import type { Change } from '../../base/git/entries'
import { contains, mergeBase } from '../../base/git/refs'
import { branchOf, isTaskBranch, type Targets } from '../../coordination/targets'
import { netChanges, type Part, type Step } from '../changesets/changeset'
import type { Lane } from './candidate'

/** How a task's branch takes in commits that a part was made on, and that the branch lacks. */
export interface BranchMerge {
  /** The lane's tip with those commits merged. The part's own steps follow it. */
  tip: string
  /** The merge commit, before its conflicts are resolved. */
  step: Step
  conflicted: ReadonlySet<string>
}

/** Nothing unless the part is for a task's branch that lacks something. */
export async function branchMergeFor(targets: Targets, lane: Lane, part: Part): Promise<BranchMerge | undefined> {
  const [{ project, tip, ref }, { base }] = [lane, part]
  if (!isTaskBranch(ref) || tip === null || base === null || base === tip) return undefined
  const { repository } = project
  const pending = await pendingMerges(repository, base)
  const target = await targets.realTarget(project, part.into)
  const held = [target && (await mergeBase(project.dir, base, target)), ...pending.map(({ other }) => other)]
  const merges: string[] = []
  for (const commit of held) {
    if (!commit) continue
    const known = await Promise.all([tip, ...merges].map((one) => contains(repository, one, commit)))
    if (!known.includes(true)) merges.push(commit)
  }
  if (merges.length === 0) return undefined

  const merged = (await contains(repository, base, tip)) ? undefined : await catchUp(repository, base, tip)
  const clashes = merged?.merge.conflicts.map(({ path }) => JSON.stringify(path)) ?? []
  // Work that only began at a later commit of the target does not need the merge.
  if (clashes.length > 0 && pending.length === 0) return undefined
  if (clashes.length > 0) {
    const message = `"${branchOf(ref)}" has new commits, whose changes to ${firstAndRest(clashes)} do not merge with yours.`
    throw new Failure('branch_moved', message, { hint: 'Call task_sync, mend its conflicts, and land again.' })
  }
  const onto = merged?.commit ?? base
  const message = `Merge ${branchOf(part.below ?? part.into ?? 'the target')} into ${branchOf(ref)}`
  const step = { message, changes: await changesBetween(repository, tip, onto), merges }
  return { tip: onto, step, conflicted: new Set(pending.flatMap(({ conflicted }) => conflicted)) }
}

/** The merge commit with its conflicts resolved, and then the rest of `steps`. Alone, it has the agent's `words`. */
export function withMerge({ step, conflicted }: BranchMerge, steps: readonly Step[], words: string): Step[] {
  const resolves = ({ path }: Change): boolean => conflicted.has(path)
  const changes = netChanges([step, { changes: netChanges(steps).filter(resolves) }])
  const rest = steps
    .map((one) => ({ ...one, changes: one.changes.filter((change) => !resolves(change)) }))
    .filter((one) => one.changes.length > 0)
  return [{ ...step, changes, message: rest.some(({ message }) => message === words) ? step.message : words }, ...rest]
}
