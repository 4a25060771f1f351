import type { CheckResult } from '@shared/changesets'
import type { Suspect } from '@shared/checks'
import type { Lands } from '../../coordination/lands/lands'
import { titleOf } from '../../coordination/sessions/session'
import { type BranchCommit, branchCommits } from '../../base/git/log'
import { contains } from '../../base/git/refs'
import type { Repository } from '../../base/git/repository'
import type { Standing } from './health-records'

const MAX_SUSPECTS = 20

/** Follows one check on one branch from result to result, and works out which commit broke it. */
export class Suspects {
  /** `isUndone` holds for a changeset that was reverted, and for a revert. */
  constructor(
    private readonly repository: Repository,
    private readonly lands: Lands,
    private readonly isUndone: (changeset: string) => boolean,
  ) {}

  /** Where a check stands after a result on the branch's head. `start` stands in for a commit that passed. */
  async after(was: Standing | undefined, result: CheckResult, commit: string, start: string | null): Promise<Standing> {
    const newest = { ...result, commit, since: was?.passed === result.passed ? was.since : Date.now() }
    if (result.passed) return { ...newest, good: commit, bad: commit, proven: true, suspects: [], narrowing: false }
    if (!was || was.passed || !(await contains(this.repository, commit, was.bad)))
      return this.#between({ ...newest, good: was ? was.good : start, bad: commit, proven: was?.proven ?? false })
    if (was.suspects.length === 0 || !was.suspects.every((suspect) => this.#isCleared(suspect)))
      return { ...was, ...newest }
    // Something else broke it while it was red, and no commit that passes is left to bisect from.
    const later = await this.#suspectsIn(was.bad, commit)
    const suspects = later.filter((suspect) => !this.#isCleared(suspect)).slice(0, MAX_SUSPECTS)
    return { ...was, ...newest, bad: commit, suspects, narrowing: false }
  }

  /** Halves the suspects with one more run. */
  async narrowed(was: Standing, passesAt: (commit: string) => Promise<boolean>): Promise<Standing> {
    if (!was.proven && was.good !== null)
      return (await passesAt(was.good))
        ? this.#between({ ...was, proven: true })
        : { ...was, suspects: [], narrowing: false }
    const suspects = await this.#suspectsIn(was.good, was.bad)
    const middle = suspects[suspects.length >> 1]?.commit
    if (middle === undefined) return { ...was, narrowing: false }
    return this.#between((await passesAt(middle)) ? { ...was, good: middle, proven: true } : { ...was, bad: middle })
  }

  async #between(standing: Omit<Standing, 'suspects' | 'narrowing'>): Promise<Standing> {
    const { good, bad, proven } = standing
    const suspects = await this.#suspectsIn(good, bad)
    const narrowing = suspects.length > 1 || (suspects.length === 1 && !proven && good !== null)
    return { ...standing, suspects: suspects.slice(0, MAX_SUSPECTS), narrowing }
  }

  /** Newest first. */
  async #suspectsIn(good: string | null, bad: string): Promise<Suspect[]> {
    const isKept = good !== null && (await this.repository.objects.info(good))
    const commits = await branchCommits(this.repository.dir, isKept ? good : null, bad)
    return commits.toReversed().map((commit) => this.#suspectOf(commit))
  }

  #suspectOf({ commit, subject, author }: BranchCommit): Suspect {
    const land = this.lands.of(commit)
    const title = titleOf(subject)
    if (!land) return { commit, untrusted: { title, author: titleOf(author) } }
    return { commit, agent: land.agent, changeset: land.changeset, untrusted: { title } }
  }

  #isCleared({ changeset }: Suspect): boolean {
    return changeset !== undefined && this.isUndone(changeset)
  }
}
