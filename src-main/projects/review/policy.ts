import { OPERATOR } from '@shared/events'
import { joinPath } from '@shared/paths'
import type { ReviewedPath } from '@shared/reviews'
import { branchOf, type OpenProject, type Targets } from '../../coordination/targets'
import type { Settings } from '../../base/workspace/settings'
import { needsReview } from '../../base/workspace/settings-file'
import { AutoRules, type FileEdit } from './auto/rules'
import { isOwnersFile, ownersOf } from './owners'

/** Changes that are meant for one branch. A path comes once for each commit that changes it. */
export interface Proposal {
  project: OpenProject
  ref: string
  edits: readonly FileEdit[]
  blobs: ReadonlyMap<string, Buffer>
}

/** Which branches need review, and whose approval each changed path needs there. */
export class ReviewPolicy {
  #rules: AutoRules

  constructor(
    private readonly settings: Settings,
    private readonly targets: Targets,
  ) {
    this.#rules = new AutoRules(settings.current().review)
    settings.changed.listen(() => (this.#rules = new AutoRules(settings.current().review)))
  }

  applies(ref: string): boolean {
    return needsReview(this.settings.current().review, branchOf(ref))
  }

  /** The author is left out of each path's owners, and so cannot approve it. */
  async assess(proposal: Proposal, author: string, approvers: readonly string[]): Promise<ReviewedPath[]> {
    const { project, ref, edits, blobs } = proposal
    const target = await this.targets.startOf(project, ref)
    const { unowned } = this.settings.current().review
    const paths = new Map<string, ReviewedPath>()
    for (const edit of edits) {
      const earlier = paths.get(edit.path)
      if (earlier && earlier.cleared_by === undefined) continue
      const allOwners = await ownersOf(project.repository, target, edit.path)
      const owners = allOwners.filter((name) => name !== author)
      const approver = approvers.find((name) => name === OPERATOR || owners.includes(name))
      // If an owners file passed, any path could be made unowned.
      const isFree = unowned === 'pass' && allOwners.length === 0 && !isOwnersFile(edit.path)
      const cleared_by = approver ?? (isFree ? 'unowned' : await this.#rules.ruleFor(project, edit, blobs))
      paths.set(edit.path, { path: joinPath(project.path, edit.path), owners, cleared_by })
    }
    return [...paths.values()]
  }
}
