import fs from 'node:fs'
import path from 'node:path'
import { type Checkout, isBare, linkedCheckoutsOf } from '../git/checkouts'
import { readStateFile } from '../git/files'
import { ownGitDirOf } from './repository'

/** The bare repository that a folder is, or that its `.git` is or names. */
export function bareStoreAt(dir: string): string | undefined {
  const gitDir = ownGitDirOf(dir) ?? dir
  return isBare(gitDir) ? gitDir : undefined
}

/**
 * The worktree that stands for a bare store, as a repository's own checkout would. One that has been served stays the
 * choice. Otherwise it is that of the default branch, by its folder's name or by its HEAD, or else the nearest.
 */
export function mainWorktreeOf(store: string, isKnown: (dir: string) => boolean = () => false): string | undefined {
  const head = readStateFile(store, 'HEAD')
  const isNamed = (name: string) => (checkout: Checkout) => path.basename(checkout.dir) === name
  const preferences = [
    ({ dir }: Checkout) => isKnown(dir),
    isNamed(path.posix.basename(head ?? '')),
    isNamed('main'),
    ({ gitDir }: Checkout) => readStateFile(gitDir, 'HEAD') === head,
    () => true,
  ]
  const distance = ({ dir }: Checkout): number => path.relative(store, dir).split(path.sep).length
  const all = linkedCheckoutsOf(store).toSorted((a, b) => distance(a) - distance(b) || a.dir.localeCompare(b.dir))
  const chosen = preferences.map((fits) => all.find(fits)).find(Boolean)
  return chosen && fs.realpathSync.native(chosen.dir)
}
