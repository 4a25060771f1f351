import path from 'node:path'
import { statIfPresent } from '../../base/git/files'
import { visibleFiles } from '../../base/git/ls-files'

// About what fits in one answer.
const MAX_ENTRIES = 1000

export interface FileTree {
  /** Sorted paths within the project. A folder's path ends in `/`. */
  tree: string[]
  truncated?: true
}

/** The files that git tracks or would add, down to `depth`. Git treats a link as a file, so none is followed. */
export async function readFileTree(dir: string, depth: number, signal: AbortSignal): Promise<FileTree> {
  const levels: Set<string>[] = []
  for (const file of await visibleFiles(dir, signal)) {
    let entry = ''
    for (const [level, name] of (file.match(/[^/]+\/?/g) ?? []).slice(0, depth).entries())
      (levels[level] ??= new Set()).add((entry += name))
  }
  // Level by level, so that a cut takes the deepest entries.
  const tree = new Set<string>()
  for (const entry of levels.flatMap((level) => [...level])) {
    const parent = entry.replace(/[^/]+\/?$/, '')
    // The index may still name files that were deleted, or a folder that has become a link.
    const stats =
      parent === '' || tree.has(parent) ? statIfPresent(path.join(dir, entry.replace(/\/$/, ''))) : undefined
    if (!stats) continue
    if (tree.size === MAX_ENTRIES) return { tree: [...tree].toSorted(), truncated: true }
    tree.add(entry.replace(/\/?$/, stats.isDirectory() ? '/' : ''))
  }
  return { tree: [...tree].toSorted() }
}
