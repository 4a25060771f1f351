import fs from 'node:fs'
import path from 'node:path'
import { stageChanges } from './checkout-files'
import { type Change, MODE } from './entries'
import { statIfPresent, withScratchFolder } from './files'
import { EVERY_FILE, markedFiles, unmarkFiles } from './index-marks'
import { gitDirOf, type Repository } from './repository'
import { gitFields, type GitOptions, gitText, runGit } from './run'
import { indexChanges } from './worktree'

/** Gives `work` the options for a scratch index: a copy of the index of the checkout `copyOf`, or an empty index. */
export function withScratchIndex<T>(copyOf: string | undefined, work: (index: GitOptions) => Promise<T>): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const real = copyOf && path.join(gitDirOf(copyOf), 'index')
    const copy = path.join(scratch, 'index')
    const stats = real && statIfPresent(real)
    if (real && stats) {
      await fs.promises.copyFile(real, copy)
      // Git doubts entries as new as their index. A newer copy would make it miss an edit of that same moment.
      await fs.promises.utimes(copy, stats.atime, Math.floor(stats.mtimeMs / 1000))
    }
    return work({
      env: { GIT_INDEX_FILE: copy },
      config: ['core.fsync=loose-object', 'core.fsyncMethod=batch', 'core.safecrlf=false', 'core.splitIndex=false'],
    })
  })
}

const EMPTY_REPOSITORY = /does not have a commit checked out/

export interface Snapshot {
  /** The checkout's files as `git add --all` would store them. */
  tree: string
  /** Makes git use the scratch index, which matches `tree` and the files on disk. */
  index: GitOptions
}

/** Stores a checkout's present files, or `only` some paths, ignored ones aside, through a copy of its index. The real index is not touched. */
export function withSnapshot<T>(
  dir: string,
  work: (snapshot: Snapshot) => Promise<T>,
  only: readonly string[] = [],
): Promise<T> {
  return withFilesAdded(dir, only, async (index) => work({ tree: await gitText(dir, ['write-tree'], index), index }))
}

/** What turns a commit into a checkout's present files. It is cheaper than a snapshot, because it writes no tree. */
export async function changesOnDisk(repository: Repository, dir: string, commit: string | null): Promise<Change[]> {
  const from = await repository.treeish(commit)
  return withFilesAdded(dir, [], (index) => indexChanges(dir, from, index))
}

function withFilesAdded<T>(dir: string, only: readonly string[], work: (index: GitOptions) => Promise<T>): Promise<T> {
  return withScratchIndex(dir, async (copy) => {
    const index = { ...copy, config: [...(copy.config ?? []), ...EVERY_FILE] }
    // An absent skip-worktree file is not deleted, so it keeps its mark.
    const hidden = (await markedFiles(dir, index)).filter(
      ({ mark, file }) => mark === 'h' || statIfPresent(path.join(dir, file)),
    )
    await unmarkFiles(
      dir,
      hidden.map(({ file }) => file),
      index,
    )
    const input = only.map((one) => one || '.').join('\0')
    const add = ['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul']
    const { exitCode } = await runGit(dir, add, { ...index, input, expect: [128], refusal: EMPTY_REPOSITORY })
    if (exitCode !== 0) {
      await listInnerRepositories(dir, index)
      await runGit(dir, add, { ...index, input })
    }
    return work(index)
  })
}

/** Git stores nothing while an untracked repository has no commit, but passes over one that the index has. */
async function listInnerRepositories(dir: string, index: GitOptions): Promise<void> {
  const untracked = await gitFields(dir, ['ls-files', '-z', '--others', '--exclude-standard'], index)
  const blob = await gitText(dir, ['hash-object', '--stdin'], { input: 'no commit' })
  const folders = untracked.filter((entry) => entry.endsWith('/'))
  const links = folders.map((folder) => ({ path: folder.slice(0, -1), mode: MODE.submodule, blob }))
  await stageChanges(dir, links, blob.length, index)
}

export function snapshotTree(dir: string, only?: readonly string[]): Promise<string> {
  return withSnapshot(dir, ({ tree }) => Promise.resolve(tree), only)
}
