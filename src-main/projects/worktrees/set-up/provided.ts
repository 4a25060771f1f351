// What `copy` and the set-up have put into a tree, and what makes that out of date.
import path from 'node:path'
import { changesBetween } from '../../../base/git/diff-tree'
import { type Change, MODE } from '../../../base/git/entries'
import { untrackedEntries } from '../../../base/git/worktree'
import { INSTALLED } from '../../../base/workspace/watching/tree-watch'
import type { OpenProject } from '../../../coordination/targets'
import { isApart, type Tree } from '../worktree'

// They are part of the worktree's record, which is written at every land.
export const MAX_PROVIDED = 5000
export const LOCK_FILE =
  /(\.lock(b|file)?|[-.]lock\.(json|ya?ml|hcl|toml)|^npm-shrinkwrap\.json|^go\.(work\.)?sum|^requirements.*\.txt|^Package\.resolved)$/

export function withProvided(tree: Tree, changes: readonly Change[]): Tree {
  const byPath = new Map([...(tree.provided ?? []), ...changes].map((change) => [change.path, change]))
  return byPath.size === 0 ? tree : { ...tree, provided: [...byPath.values()].slice(0, MAX_PROVIDED) }
}

/** Folders of installed packages that no rule ignores. They hold too many files to list one by one. */
export async function installedIn(tree: Tree): Promise<string[]> {
  const entries = (await untrackedEntries(tree.dir)).map((entry) => entry.replace(/\/$/, ''))
  return entries.filter((entry) => INSTALLED.test(path.posix.basename(entry)) && !isApart(tree, entry))
}

/** Whether a change calls for the set-up to run again: it is to a lock file, at any depth, or to a submodule. */
export function needsSetUp({ path: file, mode }: Change): boolean {
  return mode === MODE.submodule || LOCK_FILE.test(path.posix.basename(file))
}

/** What the target has changed since a set-up ran at `from`. Unknown if that commit has been collected since. */
export async function changesSinceSetUp(
  { repository }: OpenProject,
  from: string | undefined,
  to: string,
): Promise<Change[] | undefined> {
  if (from === to) return []
  return from !== undefined && (await repository.objects.info(from)) ? changesBetween(repository, from, to) : undefined
}

/** Whether a tree that was set up before `changes` is as good as one that is set up after them. */
export function outlasts({ provided = [] }: Tree, changes: readonly Change[] | undefined): boolean {
  const paths = new Set(provided.map((change) => change.path))
  return changes !== undefined && !changes.some((change) => needsSetUp(change) || paths.has(change.path))
}
