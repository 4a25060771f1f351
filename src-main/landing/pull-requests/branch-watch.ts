import { BY_HOST, HOST } from '@shared/events'
import { joinPath } from '@shared/paths'
import { catchUp } from '../../base/git/catch-up'
import { changesBetween } from '../../base/git/diff-tree'
import { contains, mergeBase } from '../../base/git/refs'
import { branchOf, type OpenProject } from '../../coordination/targets'
import { mergeOnlyDraft } from '../changesets/draft'
import { isOnItsWay } from '../changesets/succession'
import type { Needs } from '../parts'
import { conflictsBetween, isMerged } from './merged'
import { tell } from './news'
import { baseRefOf, isInFlight, type PullRequest } from './pull-request'

interface Heads {
  head: string
  target: string
  /** The target, or the branch that it is stacked on. */
  base: string
}

/** Finds out from git alone what has become of each task's branch: merged, deleted, in conflict, or left by the one below. */
export class BranchWatch {
  constructor(
    private readonly parts: Needs<'store' | 'log' | 'remotes' | 'coordination' | 'changesets' | 'branches' | 'intake'>,
  ) {}

  /** Call after a fetch. It never throws. */
  async look({ name }: Pick<OpenProject, 'name'>): Promise<void> {
    const { branches, coordination, log } = this.parts
    const open = branches.open().filter(({ project }) => project === name)
    // A merge changes what lies below the branches that are stacked, so they come last.
    for (const listed of open.toSorted((a, b) => Number(a.below !== undefined) - Number(b.below !== undefined))) {
      try {
        await this.#lookAt(branches.find(listed) ?? listed, coordination.targets.project(name))
      } catch (error) {
        log.error(`Whether ${listed.ref} of "${name}" is merged could not be found out.`, error)
      }
    }
  }

  async #lookAt(one: PullRequest, project: OpenProject): Promise<void> {
    const { branches, remotes, changesets, coordination } = this.parts
    const { targets } = coordination
    // A fetch that began before the push says nothing about it.
    if (one.closed || (remotes.freshnessOf(project)?.synced_at ?? 0) < one.pushedAt) return
    const following = changesets.findOpen(one.following ?? '')
    if (following && isOnItsWay(following)) return
    const [head, target] = [await targets.head(project, one.ref), await targets.head(project, one.into)]
    const base = await targets.head(project, baseRefOf(one))
    if (head === null) {
      const isKnown = one.head !== undefined && (await project.repository.objects.info(one.head))
      const wasMerged = isKnown && target !== null && (await this.#isMerged(one, project, one.head, target))
      return this.#ifUnchanged(one, () => {
        branches.close(one, { isDeleted: wasMerged ? undefined : true })
        const now = branches.find(one)
        if (now && branches.stateOf(now) === 'closed') tell(coordination.mailbox, now, { isGivenUp: true })
      })
    }
    if (target === null || base === null) return
    const { checked, outgrown } = one
    if (checked?.head === head && checked.target === target && checked.base === base && !outgrown) return
    if (await this.#isMerged(one, project, head, target))
      return this.#ifUnchanged(one, () => branches.close({ ...one, head }, {}))
    if (!outgrown || !(await this.#follow(one, project, { head, target, base }, outgrown)))
      await this.#noteStanding(one, project, { head, target, base })
  }

  async #isMerged(
    { checked }: PullRequest,
    { repository, dir }: OpenProject,
    head: string,
    target: string,
  ): Promise<boolean> {
    const files = (await changesBetween(repository, await mergeBase(dir, head, target), head)).map(({ path }) => path)
    return isMerged(repository, { head, target, since: checked?.head === head ? checked.target : null, files })
  }

  async #noteStanding(one: PullRequest, { repository, dir, path }: OpenProject, checked: Heads): Promise<void> {
    const { branches, coordination } = this.parts
    const { head, base } = checked
    const fork = await mergeBase(dir, head, base)
    const files = (await changesBetween(repository, fork, head)).map((change) => joinPath(path, change.path))
    const conflicts =
      fork === base ? [] : (await conflictsBetween(repository, base, head)).map((file) => joinPath(path, file))
    this.#ifUnchanged(one, (now) => {
      branches.change(now, { checked, head, fork, files, conflicts, outgrown: undefined })
      if (now.conflicts.length === 0 && isInFlight(now)) tell(coordination.mailbox, now, { conflicts })
    })
  }

  /**
   * After a squash or a rebase of the branch below, this branch still has that branch's own commits, and would bring
   * them again. A merge from where the two parted settles that. Answers with whether such a merge is on its way.
   */
  async #follow(
    one: PullRequest,
    { repository, dir }: OpenProject,
    { head, base }: Heads,
    outgrown: string,
  ): Promise<boolean> {
    const { branches, intake } = this.parts
    const parted = (await repository.objects.info(outgrown)) && (await mergeBase(dir, head, outgrown))
    if (!parted || (await contains(repository, base, parted))) return false
    const { commit, merge } = await catchUp(repository, head, base, parted)
    if (merge.conflicts.length > 0) {
      branches.change(one, { parted })
      return false
    }
    const message = `Merge ${branchOf(baseRefOf(one))}, which has the branch below this one now`
    const draft = mergeOnlyDraft({ project: one.project, ref: one.ref, base: commit }, message)
    this.#ifUnchanged(one, () =>
      branches.change(one, { outgrown: undefined, following: intake.submit(HOST, draft, BY_HOST).id }),
    )
    return true
  }

  /** What was found out is worth nothing once the branch has had another land. */
  #ifUnchanged(one: PullRequest, write: (now: PullRequest) => void): void {
    const now = this.parts.branches.find(one)
    if (now?.pushedAt === one.pushedAt && now.below === one.below && !now.closed)
      this.parts.store.transaction(() => write(now))
  }
}
