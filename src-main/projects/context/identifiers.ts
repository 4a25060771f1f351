import { LRUCache } from 'lru-cache'
import { Failure } from '@shared/failure'
import { grepWords } from '../../base/git/grep-commit'
import type { Repository } from '../../base/git/repository'

const MAX_IDENTIFIERS = 8
const MAX_TASK_LENGTH = 8000
// A name found in more files than this is part of the furniture.
const MAX_FILES_PER_IDENTIFIER = 25
// Each search is a process that reads the whole tree, so a busy host allows a burst and then one a second.
const BURST = 16
const REFILL_MS = 1000
const MAX_RUNNING = 4
const SEARCH_TIMEOUT_MS = 15_000

/** The words of a task that look like names in code: `camelCase`, `snake_case`, `call()`, or any in backticks. */
export function identifiersOf(task: string): string[] {
  const names = new Set<string>()
  for (const [, quoted, word, call] of task.slice(0, MAX_TASK_LENGTH).matchAll(/`([\w$.]+)(?:\(\))?`|(\w+)(\(\))?/g)) {
    const name = quoted ?? (call || /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_[^\W_]/.test(word ?? '') ? word : undefined)
    if (name && name.length >= 3 && name.length <= 80 && /[a-z]/i.test(name)) names.add(name)
  }
  return [...names].slice(0, MAX_IDENTIFIERS).toSorted()
}

async function filesHolding(repository: Repository, commit: string, names: readonly string[]): Promise<string[]> {
  const holders = new Map<string, Set<string>>()
  for (const { path, text } of await grepWords(repository.dir, commit, names, AbortSignal.timeout(SEARCH_TIMEOUT_MS)))
    holders.set(text, (holders.get(text) ?? new Set<string>()).add(path))
  const scores = new Map<string, number>()
  for (const paths of holders.values()) {
    if (paths.size > MAX_FILES_PER_IDENTIFIER) continue
    for (const path of paths) scores.set(path, (scores.get(path) ?? 0) + 1 / paths.size)
  }
  return [...scores]
    .toSorted(([, a], [, b]) => b - a)
    .slice(0, MAX_FILES_PER_IDENTIFIER)
    .map(([path]) => path)
}

/** Finds the files that hold identifiers, within a ration of processes. */
export class IdentifierSearch {
  readonly #found = new LRUCache<string, { commit: string; files: Promise<string[]> }>({ max: 2000 })
  #ration = BURST
  #rationedAt = Date.now()
  #running = 0

  /** The rarest names come first. Under load, the answer may be about another commit. */
  files(repository: Repository, commit: string, names: readonly string[]): Promise<string[]> {
    const key = [repository.dir, ...names].join('\0')
    const known = this.#found.get(key)
    if (known?.commit === commit) return known.files
    if (!this.#mayStart()) return known?.files ?? Promise.reject(new Failure('busy', 'Too many searches have run.'))
    this.#running++
    const files = filesHolding(repository, commit, names).finally(() => this.#running--)
    this.#found.set(key, { commit, files })
    files.catch(() => this.#found.delete(key))
    return files
  }

  #mayStart(): boolean {
    const now = Date.now()
    this.#ration = Math.min(BURST, this.#ration + Math.max(0, now - this.#rationedAt) / REFILL_MS)
    this.#rationedAt = now
    if (this.#ration < 1 || this.#running >= MAX_RUNNING) return false
    this.#ration--
    return true
  }
}
