import type fs from 'node:fs'
import path from 'node:path'
import { type Checkout, checkoutsOf } from '../../base/git/checkouts'
import { statIfPresent } from '../../base/git/files'
import { trackedFolders, untrackedFiles } from '../../base/git/ls-files'
import type { Repository } from '../../base/git/repository'
import { gitText } from '../../base/git/run'
import { readStatus } from '../../base/git/status'
import { isInside } from '../../base/workspace/repository'
import type { OpenProject } from '../../coordination/targets'
import { isApart, isOnDisk, type Tree } from './worktree'

/** The project's linked worktrees that lie inside a tree, as agent programs make them for their subagents. */
export function nestedWorktrees(repository: Repository, tree: Tree): Checkout[] {
  return checkoutsOf(repository).filter(({ dir }) => dir !== tree.dir && isInside(tree.dir, dir))
}

/** A repository inside a tree, or a submodule or worktree with work of its own, which the saved ref cannot hold. */
export async function unsavableIn({ repository }: OpenProject, tree: Tree): Promise<string | undefined> {
  if (!isOnDisk(tree)) return undefined
  const nested = nestedWorktrees(repository, tree).map(({ dir }) => dir)
  for (const dir of nested)
    if (await holdsWork(dir, ['HEAD', '--not', '--branches'])) return path.relative(tree.dir, dir)

  const gitIn = (folder: string): fs.Stats | undefined =>
    isApart(tree, folder) || nested.includes(path.join(tree.dir, folder))
      ? undefined
      : statIfPresent(path.join(tree.dir, folder, '.git'))
  const isAsProvided = async (folder: string): Promise<boolean> => {
    const commit = tree.provided?.find((change) => change.path === folder)?.blob
    return !!commit && !(await holdsWork(path.join(tree.dir, folder), ['--all', '--not', commit]))
  }
  const [untracked, tracked] = await Promise.all([untrackedFiles(tree.dir), trackedFolders(tree.dir)])
  for (const folder of untracked.filter((entry) => entry.endsWith('/')).map((entry) => entry.slice(0, -1)))
    if (gitIn(folder) && !(await isAsProvided(folder))) return folder
  // Such a folder may have been committed, or have tracked files too.
  for (const folder of tracked) {
    const git = gitIn(folder)
    if (git && (git.isDirectory() || (await holdsWork(path.join(tree.dir, folder), ['--all', '--not'])))) return folder
  }
  return undefined
}

/** Whether a checkout has edits, or any of `commits` that no remote or tag holds. */
async function holdsWork(dir: string, commits: readonly string[]): Promise<boolean> {
  if ((await readStatus(dir)).files.length > 0) return true
  return (await gitText(dir, ['rev-list', '--max-count=1', ...commits, '--remotes', '--tags'])) !== ''
}
