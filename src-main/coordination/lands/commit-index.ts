import { foldersAbove, isWithin } from '@shared/paths'
import type { BranchCommit } from '../../base/git/log'

function pathsAndFolders(commit: BranchCommit): Set<string> {
  return new Set(['', ...commit.paths, ...commit.paths.flatMap(foldersAbove)])
}

const fileSets = new WeakMap<BranchCommit, ReadonlySet<string>>()

/** The files of a commit at or below a path. Asking for each file of a large commit costs no more than one pass. */
export function filesWithin(commit: BranchCommit, path: string): string[] {
  let files = fileSets.get(commit)
  if (!files) fileSets.set(commit, (files = new Set(commit.paths)))
  return files.has(path) ? [path] : commit.paths.filter((file) => isWithin(file, path))
}

/** A line of commits, oldest first, that can be asked which of them touched a file or folder. */
export class CommitIndex {
  readonly commits: BranchCommit[] = []
  readonly #positions = new Map<string, number[]>()

  constructor(commits: readonly BranchCommit[] = []) {
    for (const commit of commits) this.push(commit)
  }

  push(commit: BranchCommit): void {
    const position = this.commits.push(commit) - 1
    for (const path of pathsAndFolders(commit)) {
      const positions = this.#positions.get(path)
      if (positions) positions.push(position)
      else this.#positions.set(path, [position])
    }
  }

  pop(): BranchCommit | undefined {
    const commit = this.commits.pop()
    for (const path of commit ? pathsAndFolders(commit) : []) {
      const positions = this.#positions.get(path)
      positions?.pop()
      if (positions?.length === 0) this.#positions.delete(path)
    }
    return commit
  }

  /** Among the commits from position `from` up to, but not including, `to`. Newest first. */
  touching(path: string, from = 0, to = this.commits.length): BranchCommit[] {
    const positions = this.#positions.get(path) ?? []
    const found: BranchCommit[] = []
    for (let at = positions.length - 1; at >= 0; at--) {
      const position = positions[at] ?? -1
      if (position < from) break
      const commit = this.commits[position]
      if (commit && position < to) found.push(commit)
    }
    return found
  }
}
