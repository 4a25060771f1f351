import { Failure } from '@shared/failure'
import { unfinishedOperation } from '../../base/git/checkouts'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, entryAfter, sameEntry } from '../../base/git/entries'
import { hasUnmergedFiles } from '../../base/git/index-marks'
import { type OwnCommit, ownCommits } from '../../base/git/log'
import type { Version } from '../../base/git/merge-tree'
import type { Repository } from '../../base/git/repository'
import type { OpenProject } from '../../coordination/targets'
import { requireOnDisk, type Standing, type Tree } from '../../projects/worktrees/worktree'
import { planPart } from '../build/plan'
import type { Step } from '../changesets/changeset'

const MAX_OWN_COMMITS = 1024
export const WORKTREE_BUSY = 'worktree_busy'

/** A worktree in the middle of git's own work holds files that are nobody's edits. */
export async function requireAtRest(tree: Tree): Promise<void> {
  requireOnDisk(tree)
  const operation = (await unfinishedOperation(tree)) ?? ((await hasUnmergedFiles(tree.dir)) ? 'merge' : undefined)
  if (!operation) return
  throw new Failure(WORKTREE_BUSY, `The worktree ${tree.dir} is in the middle of a ${operation}.`, {
    hint: 'Finish or abort it with git, and call again.',
  })
}

export async function commitsOf(tree: Tree, { head, others }: Pick<Standing, 'head' | 'others'>): Promise<OwnCommit[]> {
  const commits = head === null ? [] : await ownCommits(tree.dir, head, others, MAX_OWN_COMMITS + 1)
  if (commits.length <= MAX_OWN_COMMITS) return commits
  throw new Failure('too_many_commits', `The worktree ${tree.dir} has over ${MAX_OWN_COMMITS} commits of its own.`, {
    hint: 'Squash some of them, and call again.',
  })
}

/** Whether these commits lead from `from` to `head` with no merge between them. */
export function isChain(commits: readonly OwnCommit[], from: string | null, head: string | null): boolean {
  const follows = ({ parent }: OwnCommit, index: number): boolean => parent === (commits[index - 1]?.commit ?? from)
  return commits.every(follows) && (commits.at(-1)?.commit ?? from) === head
}

export function stepsOf(commits: readonly OwnCommit[]): Step[] {
  return commits.map(({ message, changes }) => ({ message, changes }))
}

/** Puts steps that follow `from` on another commit. Nothing if they do not merge there. */
export async function replay(
  project: OpenProject,
  from: Version,
  steps: Step[],
  onto: string | null,
): Promise<Step[] | undefined> {
  const part = { project: project.name, ref: '', base: from.commit, overrides: [...(from.changes ?? [])], steps }
  const plan = await planPart(project.repository, part, onto, new Map())
  return 'steps' in plan ? plan.steps : undefined
}

/** The agent's own commits as steps that follow the fork. Commits older than a merge of the target are replayed. */
export async function stackOf(project: OpenProject, commits: OwnCommit[], { head, fork }: Standing): Promise<Step[]> {
  const [first] = commits
  if (!first || head === null || isChain(commits, fork, head)) return stepsOf(commits)
  const moved = await replay(project, { commit: first.parent }, stepsOf(commits), fork)
  const message = commits.map((commit) => commit.message.trim()).join('\n\n')
  return moved ?? [{ message, changes: await changesBetween(project.repository, fork, head) }]
}

/** Leaves out the changes that change nothing where they stand, and the steps that have no other. */
export async function effectiveSteps(repository: Repository, from: Version, steps: readonly Step[]): Promise<Step[]> {
  const files = new Map(from.changes?.map((change) => [change.path, entryAfter(change)]))
  const effective: Step[] = []
  for (const step of steps) {
    const changes: Change[] = []
    for (const change of step.changes) {
      const before = files.has(change.path)
        ? files.get(change.path)
        : await repository.objects.nonFolder(from.commit, change.path)
      if (!sameEntry(before, entryAfter(change))) changes.push(change)
      files.set(change.path, entryAfter(change))
    }
    if (changes.length > 0) effective.push({ ...step, changes })
  }
  return effective
}
