import { foldersAbove } from '@shared/paths'
import { folded } from '../../base/git/names'

/**
 * The files that a batch changes so far. Changesets that stay clear of each other can land in any order and subset.
 * Two spellings of one name are not clear of each other, because some disks take them for the same.
 */
export class Footprint {
  readonly #files = new Set<string>()
  /** From the folded name to the spelling that was added. */
  readonly #folders = new Map<string, string>()

  meets(paths: readonly string[]): boolean {
    const isTaken = (folder: string): boolean =>
      this.#files.has(folded(folder)) || (this.#folders.get(folded(folder)) ?? folder) !== folder
    return paths.some(
      (path) => this.#files.has(folded(path)) || this.#folders.has(folded(path)) || foldersAbove(path).some(isTaken),
    )
  }

  add(paths: readonly string[]): void {
    for (const path of paths) {
      this.#files.add(folded(path))
      for (const folder of foldersAbove(path)) this.#folders.set(folded(folder), folder)
    }
  }
}
