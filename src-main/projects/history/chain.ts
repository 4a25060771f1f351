import { foldersAbove } from '@shared/paths'
import type { BranchCommit } from '../../base/git/log'

export type Link = Pick<BranchCommit, 'commit' | 'parent' | 'paths'>

// A commit that changes more files than this, like a root commit, says nothing about which belong together.
const MAX_FILES_TOGETHER = 20
// A commit takes about as much memory as this many entries in the lists by path.
const COMMIT_WEIGHT = 8

export interface Entry {
  commit: string
  together: readonly string[]
}

/** How many of the ascending `numbers` are at most `limit`. */
function countUpTo(numbers: readonly number[], limit: number): number {
  let [low, high] = [0, numbers.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((numbers[middle] ?? limit) <= limit) low = middle + 1
    else high = middle
  }
  return low
}

/** A stretch of first parents, indexed by the files and folders that each commit changed. */
export class Chain {
  /** The parent of the oldest commit held: where history goes on. */
  below: string | null
  /** In proportion to the memory held. */
  weight = 0
  /** Oldest first. The first has the position `#lowest`, so positions hold while either end moves. */
  #entries: Entry[] = []
  #lowest = 0
  readonly #positions = new Map<string, number>()
  readonly #byPath = new Map<string, { path: string; positions: number[] }>()

  constructor(below: string | null) {
    this.below = below
  }

  get tip(): string | null {
    return this.#entries.at(-1)?.commit ?? this.below
  }

  has(commit: string): boolean {
    return this.#positions.has(commit)
  }

  /** Adds the tip's descendants, given newest first. */
  extend(links: readonly Link[]): void {
    for (const link of links.toReversed()) {
      const position = this.#lowest + this.#entries.length
      this.#entries.push(this.#enter(link, position, (positions) => positions.push(position)))
    }
  }

  /** Adds `below` and its ancestors, given newest first. */
  deepen(links: readonly Link[]): void {
    const grown = new Set<number[]>()
    const older = links.map((link) => {
      const position = --this.#lowest
      this.below = link.parent
      return this.#enter(link, position, (positions) => {
        grown.add(positions)
        positions.push(position)
      })
    })
    for (const positions of grown) positions.sort((a, b) => a - b)
    this.#entries = older.toReversed().concat(this.#entries)
  }

  /** Forgets the oldest quarter. */
  shorten(): void {
    const dropped = this.#entries.splice(0, Math.ceil(this.#entries.length / 4))
    for (const { commit } of dropped) this.#positions.delete((this.below = commit))
    this.#lowest += dropped.length
    this.weight -= dropped.length * COMMIT_WEIGHT
    for (const { path, positions } of this.#byPath.values()) {
      this.weight -= positions.splice(0, countUpTo(positions, this.#lowest - 1)).length
      if (positions.length === 0) this.#byPath.delete(path)
    }
  }

  /** Up to `count` commits that changed `path`, from `head` back. The empty path stands for every commit. */
  changing(head: string, path: string, count: number): Entry[] {
    const top = this.#positions.get(head) ?? this.#lowest - 1
    if (path === '') {
      const end = top - this.#lowest + 1
      return this.#entries.slice(Math.max(0, end - count), end).toReversed()
    }
    const positions = this.#byPath.get(path)?.positions ?? []
    const end = countUpTo(positions, top)
    const newest = positions.slice(Math.max(0, end - count), end).toReversed()
    return newest.flatMap((position) => this.#entries[position - this.#lowest] ?? [])
  }

  #enter({ commit, parent, paths }: Link, position: number, record: (positions: number[]) => unknown): Entry {
    const touched = new Set(paths.flatMap((path) => [path, ...foldersAbove(path)]))
    for (const path of touched) {
      let listed = this.#byPath.get(path)
      if (!listed) this.#byPath.set(path, (listed = { path, positions: [] }))
      record(listed.positions)
    }
    this.#positions.set(commit, position)
    this.weight += touched.size + COMMIT_WEIGHT
    const sweep = parent === null || paths.length > MAX_FILES_TOGETHER
    // The index's own string for each path, so that all commits share one copy.
    const together = sweep ? [] : paths.map((path) => this.#byPath.get(path)?.path ?? path)
    return { commit, together }
  }
}
