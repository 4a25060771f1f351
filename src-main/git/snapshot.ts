import fs from 'node:fs'
import path from 'node:path'
import { statIfPresent, withScratchFolder } from './files'
import { gitDirOf } from './repository'
import { type GitOptions, gitText, runGit } from './run'

export interface Snapshot {
  /** The checkout's files as `git add --all` would store them. */
  tree: string
  /** Makes git use the scratch index, which matches `tree` and the files on disk. */
  index: GitOptions
}

/** Stores a checkout's present files, ignored ones aside, through a copy of its index. The real index is not touched. */
export function withSnapshot<T>(dir: string, work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const real = path.join(gitDirOf(dir), 'index')
    const copy = path.join(scratch, 'index')
    const stats = statIfPresent(real)
    if (stats) {
      await fs.promises.copyFile(real, copy)
      // Git doubts entries as new as their index. A newer copy would make it miss an edit of that same moment.
      await fs.promises.utimes(copy, stats.atime, new Date(stats.mtimeMs - 1000))
    }
    const index = {
      env: { GIT_INDEX_FILE: copy },
      config: ['core.fsync=loose-object', 'core.fsyncMethod=batch', 'core.safecrlf=false', 'core.splitIndex=false'],
    }
    await runGit(dir, ['add', '--all'], index)
    return work({ tree: await gitText(dir, ['write-tree'], index), index })
  })
}

export function snapshotTree(dir: string): Promise<string> {
  return withSnapshot(dir, ({ tree }) => Promise.resolve(tree))
}
