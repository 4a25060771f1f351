import path from 'node:path'
import { foldersAbove } from '@shared/paths'
import { switchFiles } from '../../../base/git/checkout-files'
import { detachedHeadOf } from '../../../base/git/checkouts'
import { gitFields, runGit } from '../../../base/git/run'
import type { Settings } from '../../../base/workspace/settings'
import type { Targets } from '../../../coordination/targets'
import { driftSince, outlasts } from '../set-up/provided'
import { type Heads, isApart, isOnDisk, type Tree } from '../worktree'
import type { Spare, Stock } from './stock'

/** Whether a spare is still on disk, at the commits where it was left. */
export async function isUntouched({ trees }: Spare): Promise<boolean> {
  for (const tree of trees) if (!isOnDisk(tree) || (await detachedHeadOf(tree)) !== tree.providedAt) return false
  return true
}

/** Whether a spare's files differ in more than its copies and set-up. That would pass for its agent's work. */
export async function isDirty({ trees }: Spare): Promise<boolean> {
  for (const tree of trees) {
    const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules']
    const provided = tree.provided?.map((change) => change.path) ?? []
    const known = new Set([...provided, ...[...provided, ...tree.apart].flatMap(foldersAbove)])
    const files = (await gitFields(tree.dir, status)).map((line) => line.slice(3).replace(/\/$/, ''))
    if (files.some((file) => !known.has(file) && !isApart(tree, file))) return true
  }
  return false
}

/** Whether trees, once they are moved to `heads`, are as good as those that were made and set up there. */
export async function canReach(
  targets: Targets,
  settings: Settings,
  trees: readonly Tree[],
  heads: Heads,
): Promise<boolean> {
  for (const tree of trees) {
    const head = heads.get(tree.project)
    if (!head) return false
    const { setup } = settings.forProject(tree.project).worktree
    const drift = await driftSince(targets.project(tree.project), setup, tree.providedAt, head)
    // Installed files that are no longer ignored would pass for the agent's work.
    const upsets = (file: string): boolean => isApart(tree, file) || path.posix.basename(file) === '.gitignore'
    if (!outlasts(tree, drift) || drift.paths.some(upsets)) return false
  }
  return true
}

/** Answers with the spare at `heads`. Nothing if git refuses. If the host ends halfway, the next one removes it. */
export async function moveSpare(stock: Stock, spare: Spare, heads: Heads): Promise<Spare | undefined> {
  if (spare.trees.every((tree) => tree.providedAt === heads.get(tree.project))) return spare
  stock.note({ ...spare, stamp: undefined })
  const trees: Tree[] = []
  for (const tree of spare.trees) {
    const [from, to] = [tree.providedAt, heads.get(tree.project)]
    if (!from || !to || (await switchFiles(tree.dir, from, to))) return undefined
    await runGit(tree.dir, ['update-ref', '--no-deref', 'HEAD', to])
    trees.push({ ...tree, providedAt: to })
  }
  return stock.shelve({ ...spare, trees })
}
