import type { Conflict } from '@shared/changesets'
import { Failure } from '@shared/failure'
import type { Blobs } from '../../base/git/fast-import'
import { hasAnyBranch } from '../../base/git/refs'
import { branchOf, type Targets } from '../../coordination/targets'
import { type Changeset, laneKey, netChanges, type Part, partsToLand } from '../changesets/changeset'
import type { Lane, PlannedPart } from './candidate'
import { conflictsOf } from './conflicts'
import { refuseBadNewPaths } from './new-paths'
import { planPart } from './plan'
import { branchMergeFor, withMerge } from './plan-merge'

/** The branches of one batch. Each is read once, so that all its changesets are built on the same head. */
export class Lanes {
  readonly #read = new Map<string, Promise<Lane>>()

  constructor(readonly targets: Targets) {}

  async of(part: Part): Promise<Lane> {
    const key = laneKey(part)
    const reading = this.#read.get(key) ?? this.#readLane(part)
    this.#read.set(key, reading)
    const lane = await reading
    if (lane.head !== null) return lane
    if (part.createRef && !(part.isFirstBranch && (await hasAnyBranch(lane.project.dir)))) return lane
    throw new Failure('unknown_ref', `Project "${part.project}" has no branch "${branchOf(part.ref)}" now.`, {
      hint: 'If it was renamed, send the work again with "target_ref". To make it, send "create_ref": true.',
    })
  }

  async #readLane({ project: name, ref, into, below, base }: Part): Promise<Lane> {
    const project = this.targets.project(name)
    const remote = await this.targets.catchUp(project)
    const head = await this.targets.head(project, ref)
    const lower = head === null && below !== undefined ? await this.targets.head(project, below) : null
    const start = lower ?? (head === null && into !== undefined ? await this.targets.head(project, into) : null)
    return { project, ref, remote, head, tip: head ?? start ?? base }
  }
}

interface ChangesetPlan {
  planned: PlannedPart[]
  conflicts: Conflict[]
  /** For each project with conflicts, the tip that the changeset met. */
  conflictedAt: Map<string, string | null>
}

export async function planChangeset(changeset: Changeset, lanes: Lanes, blobs: Blobs): Promise<ChangesetPlan> {
  const result: ChangesetPlan = { planned: [], conflicts: [], conflictedAt: new Map() }
  for (const part of partsToLand(changeset)) {
    const lane = await lanes.of(part)
    const merge = await branchMergeFor(lanes.targets, lane, part)
    const tip = merge?.tip ?? lane.tip
    const plan = await planPart(lane.project.repository, part, tip, blobs)
    if ('steps' in plan) {
      await refuseBadNewPaths(lane.project, tip, netChanges(plan.steps))
      const steps = merge
        ? withMerge(merge, plan.steps, changeset.message)
        : plan.steps.filter(({ changes }) => changes.length > 0)
      result.planned.push({ changeset, part, lane, steps, blobs })
    } else {
      result.conflicts.push(...(await conflictsOf(lane.project, plan.conflicted)))
      result.conflictedAt.set(part.project, tip)
    }
  }
  return result
}
