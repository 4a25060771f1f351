import path from 'node:path'
import { foldersAbove } from '@shared/paths'
import { type Change, MODE } from '../../base/git/entries'
import { namesIn, statIfPresent } from '../../base/git/files'

/**
 * A file that git does not track and would delete without a word to make these changes: an ignored file, or a file
 * of a repository inside this one. A file that is added to such a repository makes it the obstacle, since all its files
 * would count as this one's from then on. `undoing` leads back from the new files to the present ones.
 */
export function obstacleTo(dir: string, changes: readonly Change[], undoing: readonly Change[]): string | undefined {
  const tracked = new Set(undoing.filter(({ blob }) => blob !== null).map((change) => change.path))
  const repositories = new Set(undoing.filter(({ mode }) => mode === MODE.submodule).map((change) => change.path))
  const isRepository = (inner: string): boolean =>
    repositories.has(inner) && statIfPresent(path.join(dir, inner, '.git')) !== undefined
  const isFolder = (inner: string): boolean | undefined => statIfPresent(path.join(dir, inner))?.isDirectory()
  const isStranger = (inner: string): boolean => isFolder(inner) === false && !tracked.has(inner)
  const filesAt = (inner: string): string[] =>
    isFolder(inner) ? namesIn(path.join(dir, inner)).flatMap((name) => filesAt(`${inner}/${name}`)) : [inner]
  for (const { path: file, blob, mode } of changes) {
    if (blob === null) continue
    // Nothing lies below a file or a link, so the first of those decides.
    const above = foldersAbove(file).find((folder) => isFolder(folder) === false)
    const replaced = above !== undefined ? [above] : mode === MODE.submodule ? [file] : filesAt(file)
    const obstacle = replaced.find(isStranger) ?? foldersAbove(file).find(isRepository)
    if (obstacle !== undefined) return obstacle
  }
  return undefined
}
