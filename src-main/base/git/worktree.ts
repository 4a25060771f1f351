import fs from 'node:fs'
import path from 'node:path'
import { rawChanges } from './diff-tree'
import type { Change } from './entries'
import { gitDirOf, type Repository } from './repository'
import { gitFields, type GitOptions, runGit } from './run'

/**
 * Detached, so that it leaves no branch behind, and with no files until `checkOutFiles`. It is as sparse as the
 * project's own checkout. The caller adds one at a time per repository.
 */
export async function addWorktree(repository: Repository, dir: string, commit: string): Promise<void> {
  await runGit(repository.dir, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', dir, commit])
  await lendKeys(repository, dir)
}

export async function checkOutFiles(dir: string): Promise<void> {
  await runGit(dir, ['reset', '--quiet', '--hard', '--no-recurse-submodules'])
}

/** git-crypt looks for its keys in a worktree's own git folder, and fails the checkout without them. */
async function lendKeys({ gitDir, commonDir }: Repository, dir: string): Promise<void> {
  const keys = [gitDir, commonDir].map((folder) => path.join(folder, 'git-crypt')).find((one) => fs.existsSync(one))
  if (keys) await fs.promises.cp(keys, path.join(gitDirOf(dir), 'git-crypt'), { recursive: true, dereference: true })
}

/** Removes a worktree together with its edits. Git refuses a worktree that the user has locked. */
export async function removeWorktree(repository: Repository, dir: string): Promise<void> {
  await runGit(repository.dir, ['worktree', 'remove', '--force', dir])
}

/** Moves HEAD and the index to a commit, and touches no file. */
export async function moveHead(dir: string, commit: string): Promise<void> {
  await runGit(dir, ['reset', '--quiet', '--mixed', '--refresh', commit, '--'])
}

/**
 * `moveHead` without its look at every file. `changes` must be all that the commit changes in the index, and each a
 * file that is on disk as the commit has it. A file loses its skip-worktree mark.
 */
export async function moveHeadBy(dir: string, commit: string, changes: readonly Change[]): Promise<void> {
  const entries = changes.flatMap(({ path: file, mode, blob }) => ['--cacheinfo', `${mode},${blob},${file}`])
  // Named again, each file's times are noted, so that git need not read it at every look.
  const files = changes.map((change) => change.path)
  await runGit(dir, ['update-index', '--add', '--remove', ...entries, '--', ...files])
  await runGit(dir, ['update-ref', '-m', `reset: moving to ${commit}`, 'HEAD', commit])
}

/** Has git track these files, ignored or not, without staging their content. */
export async function trackFiles(dir: string, paths: readonly string[]): Promise<void> {
  const args = ['add', '--force', '--sparse', '--intent-to-add', '--pathspec-from-file=-', '--pathspec-file-nul']
  if (paths.length > 0) await runGit(dir, args, { input: paths.join('\0') })
}

/** What the index changes in the tree `from`. Files that are only meant to be added, or are unmerged, are left out. */
export async function stagedChanges(dir: string, from: string): Promise<Change[]> {
  const options = ['--cached', '-z', '--no-renames', '--ita-invisible-in-index', '--diff-filter=u']
  return rawChanges(await gitFields(dir, ['diff-index', ...options, from, '--']))
}

/** All that the index changes in the tree `from`. */
export async function indexChanges(dir: string, from: string, index?: GitOptions): Promise<Change[]> {
  const options = ['--cached', '-z', '--no-renames', '--ignore-submodules=none']
  return rawChanges(await gitFields(dir, ['diff-index', ...options, from, '--'], index))
}

// A check must see every file, whatever the user's own checkout leaves out.
const WHOLE = ['core.sparseCheckout=false', 'submodule.recurse=false']

/** A linked worktree with no files yet. If git still lists a deleted worktree at `dir`, this replaces it. */
export async function addEmptyWorktree(repository: Repository, dir: string, commit: string): Promise<void> {
  const args = ['worktree', 'add', '--quiet', '--force', '--force', '--detach', '--no-checkout', dir, commit]
  await runGit(repository.dir, args, { config: WHOLE })
  await lendKeys(repository, dir)
}

/** Makes the files those of `commit`, and deletes all others but the ignored ones and `keep`. Only for our own scratch. */
export async function overwriteWorktree(
  dir: string,
  commit: string,
  keep: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  // Named outright, so that git never looks for a repository in the folders above.
  const options = { config: WHOLE, signal, env: { GIT_DIR: '.git' } }
  await runGit(dir, ['checkout', '--quiet', '--force', '--detach', commit], options)
  const kept = keep.map((file) => `--exclude=/${file.replace(/[\\*?[ ]/g, '\\$&')}`)
  await runGit(dir, ['clean', '--quiet', '--force', '--force', '-d', ...kept], options)
}

/** What is neither tracked nor ignored. A folder with nothing tracked in it stands for its files. */
export function untrackedEntries(dir: string): Promise<string[]> {
  return gitFields(dir, ['ls-files', '-z', '--others', '--directory', '--exclude-standard'])
}
