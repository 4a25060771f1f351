import { branchCommits } from '../../base/git/log'
import { contains } from '../../base/git/refs'
import type { Repository } from '../../base/git/repository'
import { gitFields, gitText } from '../../base/git/run'

// Each try costs a git process. The newest commit is always tried.
const MAX_COMMITS_TRIED = 20

interface Question {
  head: string
  target: string
  /** The target's commit when the branch was last found unmerged. */
  since: string | null
  /** The project's own paths that the branch changes. */
  files: readonly string[]
}

/**
 * Whether the target has a branch's work, by a merge, a squash or a rebase. A squash or rebase leaves only a
 * commit to which the branch would add nothing. Later commits may change the same lines, so each commit is tried.
 */
export async function isMerged(repository: Repository, { head, target, since, files }: Question): Promise<boolean> {
  if (await contains(repository, target, head)) return true
  const own = new Set(files)
  const start = since !== null && (await repository.objects.info(since)) ? since : head
  const commits = await branchCommits(repository.dir, start, target)
  const touching = commits.filter(({ paths }) => paths.some((path) => own.has(path)))
  for (const { commit } of new Set([...touching.slice(-1), ...touching.slice(0, MAX_COMMITS_TRIED - 1)])) {
    const args = ['merge-tree', '--write-tree', '--allow-unrelated-histories', commit, head]
    const merged = await gitText(repository.dir, args, { expect: [1] })
    if (merged === (await repository.objects.treeOf(commit))) return true
  }
  return false
}

/** The files that keep `head` from merging into `base`. Git's own merge decides, as it does on a forge. */
export async function conflictsBetween({ dir }: Repository, base: string, head: string): Promise<string[]> {
  const options = ['--write-tree', '--allow-unrelated-histories', '--name-only', '--no-messages', '-z']
  return (await gitFields(dir, ['merge-tree', ...options, base, head], { expect: [1] })).slice(1).filter(Boolean)
}
