import { LRUCache } from 'lru-cache'
import { Failure } from '@shared/failure'
import { isFile } from '../../base/git/entries'
import type { CommitLog } from '../history/commit-log'
import type { Place } from '../history/files'
import { grepWords } from '../../base/git/grep'
import type { Repository } from '../../base/git/repository'

const MAX_COMPANIONS = 10
// Each costs a process.
const MAX_PROJECTS_SEARCHED = 4

async function existing(places: Place[]): Promise<Place[]> {
  const entries = await Promise.all(
    places.map(({ repository, commit, path }) => repository.objects.entry(commit, path)),
  )
  return places.filter((_, index) => entries[index] && isFile(entries[index]))
}

/** The files that history changes together with `files`, the most often first. */
export async function changedTogether(log: CommitLog, files: readonly Place[]): Promise<Place[]> {
  const companions: { place: Place; times: number }[] = []
  for (const file of files) {
    const commits = file.commit ? await log.companions(file.repository, file.commit, file.path) : []
    const counts = new Map<string, number>()
    for (const path of commits.flat()) counts.set(path, (counts.get(path) ?? 0) + 1)
    // Once is chance, unless the file has hardly any past.
    const enough = commits.length > 2 ? 2 : 1
    for (const [path, times] of counts) if (times >= enough) companions.push({ place: { ...file, path }, times })
  }
  const likeliest = companions.toSorted((a, b) => b.times - a.times).slice(0, MAX_COMPANIONS * files.length)
  return existing(likeliest.map(({ place }) => place))
}

/** The files that hold the task's identifiers, in the projects of the places that `where` gives. */
export async function holdingIdentifiers(
  search: IdentifierSearch,
  task: string,
  where: () => Promise<Place[]>,
): Promise<Place[]> {
  const names = identifiersOf(task)
  if (names.length === 0) return []
  const projects = new Map((await where()).map((place) => [place.project.name, place]))
  const found = await Promise.all(
    [...projects.values()].slice(0, MAX_PROJECTS_SEARCHED).map(async (place) => {
      const paths = place.commit ? await search.files(place.repository, place.commit, names) : []
      return paths.map((path) => ({ ...place, path }))
    }),
  )
  return existing(found.flat())
}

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
