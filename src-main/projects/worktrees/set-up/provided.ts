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
const LOCK_FILE =
  /(\.lock(b|file)?|[-.]lock\.(json|ya?ml|hcl|toml)|^npm-shrinkwrap\.json|^go\.(work\.)?sum|^requirements.*\.txt|^Package\.resolved)$/
const MANIFEST = /^(package\.json|pyproject\.toml|Gemfile|composer\.json)$/
const SCRIPT = /\.(sh|bash|[cm]?[jt]s|py|rb|ps1|cmd|bat)$/

export function withProvided(tree: Tree, changes: readonly Change[]): Tree {
  const byPath = new Map([...(tree.provided ?? []), ...changes].map((change) => [change.path, change]))
  return byPath.size === 0 ? tree : { ...tree, provided: [...byPath.values()].slice(0, MAX_PROVIDED) }
}

/** Folders of installed packages that no rule ignores. They hold too many files to list one by one. */
export async function installedIn(tree: Tree): Promise<string[]> {
  const entries = (await untrackedEntries(tree.dir)).map((entry) => entry.replace(/\/$/, ''))
  return entries.filter((entry) => INSTALLED.test(path.posix.basename(entry)) && !isApart(tree, entry))
}

/** How the target has moved since a set-up ran. */
export interface Drift {
  paths: string[]
  /** A lock file at any depth has changed, or a submodule, or the set-up's own script. */
  needsSetUp: boolean
}

/** For the set-up `command`, which ran at `from`. That commit may have been collected since. */
export async function driftSince(
  { repository }: OpenProject,
  command: readonly string[] | undefined,
  from: string | undefined,
  to: string,
): Promise<Drift> {
  const { objects } = repository
  if (from === to) return { paths: [], needsSetUp: false }
  if (from === undefined || !(await objects.info(from))) return { paths: [], needsSetUp: true }
  const changes = await changesBetween(repository, from, to)
  const isLocked = [...(await objects.tree(await objects.treeOf(to))).keys()].some((name) => LOCK_FILE.test(name))
  const words = command?.flatMap((argument) => argument.split(/[\s;]+/)) ?? []
  const scripts = words.filter((word, at) => at === 0 || SCRIPT.test(word)).map((word) => path.posix.normalize(word))
  const matters = ({ path: file, mode }: Change): boolean => {
    const name = path.posix.basename(file)
    // With no lock file, only the manifest shows a new dependency.
    return (
      mode === MODE.submodule || LOCK_FILE.test(name) || (!isLocked && MANIFEST.test(name)) || scripts.includes(file)
    )
  }
  return { paths: changes.map((change) => change.path), needsSetUp: changes.some(matters) }
}

/** Whether a tree that was set up before the drift is as good as one that is set up after it. */
export function outlasts({ provided = [] }: Tree, { paths, needsSetUp }: Drift): boolean {
  const written = new Set(provided.map((change) => change.path))
  return !needsSetUp && !paths.some((file) => written.has(file))
}
