import type { Conflict } from '@shared/changesets'
import { Failure } from '@shared/failure'
import { branchOf, type Targets } from '../../coordination/targets'
import type { Blobs } from '../../git/fast-import'
import { type Changeset, laneKey, type Part, partsToLand } from '../changesets/changeset'
import type { Lane, PlannedPart } from './candidate'
import { conflictsOf } from './conflicts'
import { planPart } from './plan'

/** The branches of one batch. Each is read once, so that all its changesets are built on the same head. */
export class Lanes {
  readonly #targets: Targets
  readonly #read = new Map<string, Promise<Lane>>()

  constructor(targets: Targets) {
    this.#targets = targets
  }

  async of(part: Part): Promise<Lane> {
    const key = laneKey(part)
    const reading = this.#read.get(key) ?? this.#readLane(part)
    this.#read.set(key, reading)
    const lane = await reading
    if (lane.head !== null || part.createRef) return lane
    throw new Failure(
      'unknown_ref',
      `The branch "${branchOf(part.ref)}" of project "${part.project}" has been deleted.`,
    )
  }

  async #readLane({ project: name, ref, into, base }: Part): Promise<Lane> {
    const project = this.#targets.project(name)
    const remote = await this.#targets.catchUp(project)
    const head = await this.#targets.head(project, ref)
    const start = head === null && into !== undefined ? await this.#targets.head(project, into) : null
    return { project, ref, remote, head, tip: head ?? start ?? base }
  }
}

export interface ChangesetPlan {
  planned: PlannedPart[]
  conflicts: Conflict[]
  /** For each part with conflicts, the tip that it met. */
  conflictedAt: Map<Part, string | null>
}

export async function planChangeset(changeset: Changeset, lanes: Lanes, blobs: Blobs): Promise<ChangesetPlan> {
  const result: ChangesetPlan = { planned: [], conflicts: [], conflictedAt: new Map() }
  for (const part of partsToLand(changeset)) {
    const lane = await lanes.of(part)
    const plan = await planPart(lane.project.repository, part, lane.tip, blobs)
    if ('steps' in plan) result.planned.push({ changeset, part, lane, steps: plan.steps, blobs })
    else {
      result.conflicts.push(...(await conflictsOf(lane.project, plan.conflicted)))
      result.conflictedAt.set(part, lane.tip)
    }
  }
  return result
}
