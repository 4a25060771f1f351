import { foldersAbove } from '@shared/paths'

/** The files that a batch changes so far. Changesets that stay clear of each other can land in any order and subset. */
export class Footprint {
  readonly #files = new Set<string>()
  readonly #folders = new Set<string>()

  meets(paths: readonly string[]): boolean {
    return paths.some(
      (path) =>
        this.#files.has(path) || this.#folders.has(path) || foldersAbove(path).some((above) => this.#files.has(above)),
    )
  }

  add(paths: readonly string[]): void {
    for (const path of paths) {
      this.#files.add(path)
      for (const folder of foldersAbove(path)) this.#folders.add(folder)
    }
  }
}
