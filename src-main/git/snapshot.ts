import { type GitOptions, gitText, runGit } from './run'
import { withScratchIndex } from './scratch-index'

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
  return withScratchIndex(dir, async (index) => {
    const input = only.map((one) => one || '.').join('\0')
    await runGit(dir, ['add', '--all', '--pathspec-from-file=-', '--pathspec-file-nul'], { ...index, input })
    return work({ tree: await gitText(dir, ['write-tree'], index), index })
  })
}

export function snapshotTree(dir: string, only?: readonly string[]): Promise<string> {
  return withSnapshot(dir, ({ tree }) => Promise.resolve(tree), only)
}
