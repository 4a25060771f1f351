import type { RevertPreview } from '@shared/api/gates'
import { joinPath } from '@shared/paths'
import { changesBetween } from '../../base/git/diff-tree'
import { writeCommits } from '../../base/git/fast-import'
import { titleOf } from '../../coordination/sessions/session'
import type { OpenProject, Targets } from '../../coordination/targets'
import { planPart } from '../build/plan'
import { Lanes } from '../build/plan-changeset'
import type { Changeset, Part, Step } from '../changesets/changeset'

type Entry = RevertPreview['changesets'][number]

/** The reverts in one project, as steps on its branch's head and as the scratch commit that they lead to. */
interface Undoing {
  project: OpenProject
  part: Part
  tip: string | null
}

interface RevertPlan {
  entries: Entry[]
  undoings: Undoing[]
}

export function revertMessage({ id, message, agent }: Changeset, reason: string | undefined): string {
  return [`Revert "${titleOf(message)}"`, reason, `This reverts ${agent}'s changeset ${id}.`]
    .filter(Boolean)
    .join('\n\n')
}

/** The opposite of a landed changeset, as work that was begun on its last commit. Landing merges it like any other. */
export async function oppositeOf(targets: Targets, original: Changeset, reason?: string): Promise<Part[]> {
  const parts: Part[] = []
  for (const { project, ref, landed } of original.parts) {
    const base = landed?.commits.at(-1)
    if (!landed || base === undefined) continue
    const { repository } = targets.project(project)
    const changes = await changesBetween(repository, base, await repository.treeish(landed.from))
    parts.push({ project, ref, base, overrides: [], steps: [{ message: revertMessage(original, reason), changes }] })
  }
  return parts
}

/** Undoes changesets one after another on their branches' heads, passing over those that cannot be. No branch moves. */
export async function planRevert(
  targets: Targets,
  newestFirst: readonly Changeset[],
  reason?: string,
): Promise<RevertPlan> {
  const lanes = new Lanes(targets)
  const undoings = new Map<string, Undoing>()
  const entries: Entry[] = []
  for (const original of newestFirst) {
    const entry: Entry = { changeset: original.id, title: titleOf(original.message), conflicts: [] }
    const planned: [Undoing, Step[]][] = []
    for (const part of await oppositeOf(targets, original, reason)) {
      const { project, head } = await lanes.of(part)
      const undoing = undoings.get(project.name) ?? { project, part: { ...part, base: head, steps: [] }, tip: head }
      const plan = await planPart(project.repository, part, undoing.tip, new Map())
      if (undoing.part.ref !== part.ref) entry.obstacle = 'other_branch'
      else if ('conflicted' in plan)
        entry.conflicts.push(...plan.conflicted.conflicts.map(({ path }) => joinPath(project.path, path)))
      else if (plan.steps.length > 0) planned.push([undoing, plan.steps])
    }
    entry.obstacle ??= entry.conflicts.length > 0 ? 'conflict' : planned.length === 0 ? 'undone' : undefined
    entries.push(entry)
    for (const [undoing, steps] of entry.obstacle ? [] : planned) {
      const commits = steps.map((step, index) => ({ ...step, parent: index === 0 ? undoing.tip : index - 1 }))
      undoing.tip = (await writeCommits(undoing.project.repository, commits)).at(-1) ?? undoing.tip
      undoing.part.steps.push(...steps)
      undoings.set(undoing.project.name, undoing)
    }
  }
  return { entries, undoings: [...undoings.values()] }
}
