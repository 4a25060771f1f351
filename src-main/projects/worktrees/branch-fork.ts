import { catchUp, pendingMerges } from '../../base/git/catch-up'
import { changesBetween } from '../../base/git/diff-tree'
import { contains, mergeBase } from '../../base/git/refs'
import type { Repository } from '../../base/git/repository'

interface History {
  /** The session's base. */
  base: string
  head: string
  /** The head of the branch that the task's branch is to be merged into. */
  target: string
  /** The worktree has been at the base, so a history without the base was rewritten by its agent. */
  wasAtBase: boolean
}

/** Whether the commits of `head` redo the work of `base`, as after a rebase. Work on other files is only more work. */
async function redoes(repository: Repository, { base, head, target }: History, reached: string): Promise<boolean> {
  const before = await changesBetween(repository, await mergeBase(repository.dir, base, target), base)
  const files = new Set(before.map(({ path }) => path))
  return (await changesBetween(repository, reached, head)).some(({ path }) => files.has(path))
}

/**
 * Where the agent's own work begins, if a worktree on a task's branch has merged its target or was rebased. It begins
 * at the merge of the two, so what came from the target is nobody's edit. Nothing for any other worktree.
 */
export async function forkOnBranch(repository: Repository, history: History): Promise<string | undefined> {
  const { head, target } = history
  if (head === history.base) return undefined
  const merges = await pendingMerges(repository, history.base)
  const root = merges.at(-1)?.own ?? history.base
  let base = history.base
  for (const { own, other } of merges) {
    if (await contains(repository, head, other)) break
    // The agent has gone back on this merge.
    base = own
  }
  const reached = await mergeBase(repository.dir, head, target)
  if (reached === null || (await contains(repository, target, base))) return undefined
  const isRewritten = !(await contains(repository, head, root))
  if (isRewritten && !(history.wasAtBase && (await redoes(repository, { ...history, base: root }, reached))))
    return undefined
  if (!(await contains(repository, base, reached))) return (await catchUp(repository, base, reached)).commit
  return isRewritten || merges.length > 0 ? base : undefined
}
