import { folderOf, foldersAbove } from '@shared/paths'
import { changesBetween, changesBetweenTrees } from '../../base/git/diff-tree'
import { type Change, type Entry, entryAfter, MODE, sameEntry } from '../../base/git/entries'
import type { Blobs } from '../../base/git/fast-import'
import { mergeInRound } from '../../base/git/merge-rounds'
import type { Merge, Version } from '../../base/git/merge-tree'
import type { Repository } from '../../base/git/repository'
import { joinedIn, netChanges, type Part, type Step } from '../changesets/changeset'

/** The commits that a part becomes on top of a tip, or the merge that stands in the way. */
export type Plan = { steps: Step[] } | { conflicted: Merge }

/** A commit's files with changes on top. */
class Overlay implements Version {
  readonly #changed = new Map<string, Change>()

  constructor(
    private readonly repository: Repository,
    readonly commit: string | null,
    changes: readonly Change[] = [],
  ) {
    this.apply(changes)
  }

  get changes(): Change[] {
    return [...this.#changed.values()]
  }

  apply(changes: readonly Change[]): void {
    for (const change of changes) this.#changed.set(change.path, change)
  }

  async entry(path: string): Promise<Entry | undefined> {
    const change = this.#changed.get(path)
    return change ? entryAfter(change) : this.repository.objects.entry(this.commit, path)
  }
}

/** Whether a merge would do no more than copy this change. Otherwise git must decide. */
async function isPlainCopy({ path }: Change, base: Overlay, ours: Overlay): Promise<boolean> {
  const before = await base.entry(path)
  if (!sameEntry(before, await ours.entry(path))) return false
  if (before || folderOf(path) === '') return true
  for (const folder of foldersAbove(path)) {
    const [was, is] = [await base.entry(folder), await ours.entry(folder)]
    // A folder that has gone may have been renamed, and git asks where a new file in it belongs.
    const fits = is ? is.mode === MODE.folder || sameEntry(was, is) : !was
    if (!fits) return false
  }
  return true
}

async function isPlainStep({ changes }: Step, base: Overlay, ours: Overlay): Promise<boolean> {
  for (const change of changes) if (!(await isPlainCopy(change, base, ours))) return false
  return true
}

/** The merge of all a part's steps at once with `tip`. */
export function mergeWhole(repository: Repository, part: Part, tip: string | null, blobs: Blobs): Promise<Merge> {
  const base = { commit: part.base, changes: part.overrides }
  const theirs = { commit: part.base, changes: netChanges([base, ...part.steps]) }
  return mergeInRound(repository, { base, ours: { commit: tip }, theirs }, blobs)
}

/** Puts a part's steps on `tip` in turn. If a step conflicts, all steps are tried as a single commit. */
export async function planPart(repository: Repository, part: Part, tip: string | null, blobs: Blobs): Promise<Plan> {
  if (part.base === tip && part.overrides.length === 0) return { steps: part.steps }
  const base = new Overlay(repository, part.base, part.overrides)
  const ours = new Overlay(repository, tip)
  const steps: Step[] = []
  for (const step of part.steps) {
    let { changes, joined } = step
    if (!(await isPlainStep(step, base, ours))) {
      const theirs = { commit: part.base, changes: netChanges([base, step]) }
      const merge = await mergeInRound(repository, { base, ours, theirs }, blobs)
      if (merge.conflicts.length > 0)
        return part.steps.length === 1 ? { conflicted: merge } : planAsOne(repository, part, tip, blobs)
      changes = await changesBetweenTrees(repository, await repository.objects.treeOf(merge.labels.ours), merge.tree)
      joined = joinedIn([step, merge])
    }
    base.apply(step.changes)
    ours.apply(changes)
    if (changes.length > 0) steps.push({ message: step.message, changes, joined })
  }
  return { steps }
}

async function planAsOne(repository: Repository, part: Part, tip: string | null, blobs: Blobs): Promise<Plan> {
  const merge = await mergeWhole(repository, part, tip, blobs)
  if (merge.conflicts.length > 0) return { conflicted: merge }
  const changes = await changesBetween(repository, tip, merge.tree)
  const message = part.steps.map((step) => step.message.trim()).join('\n\n')
  return { steps: changes.length > 0 ? [{ message, changes, joined: joinedIn([...part.steps, merge]) }] : [] }
}
