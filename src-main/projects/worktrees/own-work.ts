// Tells an agent's work from whatever else differs in its worktree.
import fs from 'node:fs'
import path from 'node:path'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, entryAfter, MODE, sameEntry } from '../../base/git/entries'
import { writeCommit } from '../../base/git/fast-import'
import { statIfPresent } from '../../base/git/files'
import type { Version } from '../../base/git/merge-tree'
import { onDisk } from '../../base/git/names'
import type { Repository } from '../../base/git/repository'
import { gitFields, gitText } from '../../base/git/run'
import { changesOnDisk, snapshotTree } from '../../base/git/snapshot'
import { isInside } from '../../base/workspace/repository'
import { INSTALLED } from '../../base/workspace/watching/tree-watch'
import type { OpenProject } from '../../coordination/targets'
import { isApart, type Tree } from './worktree'

/** Tells whether a change is just what `copy` or the set-up left. */
export function providedIn({ provided = [] }: Tree): (change: Change) => boolean {
  const known = new Map(provided.map((change) => [change.path, change]))
  return (change) => {
    const left = known.get(change.path)
    return left !== undefined && sameEntry(entryAfter(left), entryAfter(change))
  }
}

/** The agent's own among changes to the commit `base`. */
export async function ownAmong(
  project: OpenProject,
  tree: Tree,
  base: string | null,
  changes: readonly Change[],
): Promise<Change[]> {
  const isProvided = providedIn(tree)
  const isStray = async ({ path: inner, mode }: Change): Promise<boolean> => {
    if (mode !== MODE.link && mode !== MODE.submodule) return false
    if ((await project.repository.objects.entry(base, inner))?.mode === mode) return false
    return mode === MODE.link ? isBorrowed(project, tree, inner) : isNested(tree, inner)
  }
  const own: Change[] = []
  for (const change of changes)
    if (!isApart(tree, change.path) && !isProvided(change) && !(await isStray(change))) own.push(change)
  return own
}

/** What turns a commit into the files of a tree as its agent has made them. */
export async function editsSince(project: OpenProject, tree: Tree, commit: string | null): Promise<Change[]> {
  return ownAmong(project, tree, commit, await changesOnDisk(project.repository, tree.dir, commit))
}

/** A tree or commit that holds `base` with just the agent's edits. */
export async function ownVersion(project: OpenProject, tree: Tree, base: string | null): Promise<string> {
  const snapshot = await snapshotTree(tree.dir)
  const all = await changesBetween(project.repository, base, snapshot)
  const changes = await ownAmong(project, tree, base, all)
  if (changes.length === all.length) return snapshot
  return writeCommit(project.repository, { parent: base, changes, message: "The agent's own edits\n" })
}

/** The agent's own among `files`, which differ from `base`. No git runs unless one of them is in doubt. */
export async function ownFiles(
  project: OpenProject,
  tree: Tree,
  base: string | null,
  files: readonly string[],
): Promise<string[]> {
  const provided = new Set(tree.provided?.map((change) => change.path))
  const inDoubt = (file: string): boolean =>
    provided.has(file) || statIfPresent(path.join(tree.dir, file))?.isFile() === false
  const candidates = files.filter((file) => !isApart(tree, file))
  if (!candidates.some(inDoubt)) return candidates
  const edited = new Set((await editsSince(project, tree, base)).map((change) => change.path))
  return candidates.filter((file) => edited.has(file) || !inDoubt(file))
}

/** What the set-up did to a file gives way to the target's new version of it. Merged, it would pass for an edit. */
export async function withoutOutdated(
  { objects }: Repository,
  tree: Tree,
  changes: readonly Change[],
  from: Version,
  onto: string,
): Promise<Change[]> {
  const outdated = new Set<Change>()
  // Such a file has landed because the agent named it.
  const landed = new Set(from.changes?.map((change) => change.path))
  for (const change of changes.filter(providedIn(tree)).filter((one) => !landed.has(one.path))) {
    const [before, after] = await Promise.all([from.commit, onto].map((commit) => objects.entry(commit, change.path)))
    if (!sameEntry(before, after)) outdated.add(change)
  }
  return changes.filter((change) => !outdated.has(change))
}

/**
 * The folders among the changes that `own` leaves out in which the agent ran `git init`, as project generators do.
 * Unlike a clone or a worktree, such a folder holds its work.
 */
export async function begunRepositories(tree: Tree, all: readonly Change[], own: readonly Change[]): Promise<string[]> {
  const isProvided = providedIn(tree)
  const begun: string[] = []
  for (const change of all) {
    if (change.mode !== MODE.submodule || own.includes(change) || isApart(tree, change.path) || isProvided(change))
      continue
    const dir = path.join(tree.dir, change.path)
    if (statIfPresent(path.join(dir, '.git'))?.isDirectory() && (await gitText(dir, ['remote'])) === '')
      begun.push(change.path)
  }
  return begun
}

/** A link that spares an install, or brings in a file of the checkout. A rule such as `node_modules/` misses links. */
function isBorrowed(project: OpenProject, tree: Tree, inner: string): boolean {
  const link = path.join(tree.dir, inner)
  if (!statIfPresent(link)?.isSymbolicLink()) return false
  const written = fs.readlinkSync(onDisk(link))
  const target = path.resolve(path.dirname(link), written)
  if (isInside(tree.dir, target)) return false
  if (INSTALLED.test(inner) || isInside(project.dir, target)) return true
  return path.isAbsolute(written) && fs.existsSync(`${target}${path.sep}`)
}

/** Git takes any repository or worktree that it finds for a submodule, whose commit nobody else could fetch. */
async function isNested({ dir }: Tree, inner: string): Promise<boolean> {
  if (!statIfPresent(path.join(dir, inner, '.git'))) return false
  const args = ['config', '--file=.gitmodules', '--null', '--get-regexp', String.raw`^submodule\..*\.path$`]
  const declared = await gitFields(dir, args, { expect: [1, 128] })
  return !declared.some((setting) => setting.endsWith(`\n${inner}`))
}
