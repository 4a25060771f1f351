import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Failure } from '@shared/failure'
import type { Notice } from '@shared/notices'
import { isWithin } from '@shared/paths'
import { deferred, within } from '../../base/async/waits'
import { statIfPresent } from '../../base/git/files'
import type { Foundation } from '../../coordination/foundation'
import { pathsOf } from '../../coordination/sessions/session'
import type { CommitLog } from '../history/commit-log'
import { entryAt, type Place, workspacePath } from '../history/files'
import type { Places } from '../history/places'
import { type Fact, fitBudget, type Pack, type Section } from './budget'
import { filesOf, lastChangeFacts, ownerFacts } from './file-facts'
import { changedTogether, holdingIdentifiers, IdentifierSearch } from './related'
import { otherWork, type Subject } from './work'

export const BUDGET_BYTES = { min: 1024, default: 8192, max: 262_144 }
// About what a file's name, owners and last change take together, so that no more is looked up than could be said.
const BYTES_PER_FILE = 128
const MAX_FILES = 500
const MAX_RELATED = 12
const MAX_FILES_WITH_COMPANIONS = 16
// A section that takes longer goes on in the background, and so is often there the next time.
const SLOW_MS = 3000
// An index of some 50,000 files. From there on, a search of the files or of history can take seconds.
const LARGE_INDEX_BYTES = 5 << 20
// Long enough for what is in memory, or near the head.
const HURRIED_MS = 75

interface PackParts extends Foundation<'coordination' | 'log'> {
  /** The branches that fail their checks. `projects` names those of the pack's paths, and is empty if it has none. */
  redBranches(projects: readonly string[]): readonly object[]
  notesOn(paths: readonly string[]): Promise<readonly object[]>
  places: Places
  commits: CommitLog
}

interface Built {
  pack: Pack
  /** The notices that found room, for those that count as sent. */
  carried: Notice[]
}

function isLarge({ repository }: Place): boolean {
  return (statIfPresent(join(repository.gitDir, 'index'))?.size ?? 0) >= LARGE_INDEX_BYTES
}

async function hurried<Item>(search: Promise<Item[]>): Promise<Item[]> {
  const found = await within(search, HURRIED_MS)
  if (found) return found
  throw new Failure('slow', 'The search goes on in the background.')
}

function listed(section: Section, items: readonly object[], first: number, step: number): Fact[] {
  return items.map((item, index) => ({ section, item, rank: first + index * step }))
}

function workFacts(work: readonly Notice[]): Fact[] {
  const duplicates = work.filter((notice) => notice.by !== undefined)
  const direct = work.filter((notice) => notice.by === undefined && !notice.via)
  const related = work.filter((notice) => notice.by === undefined && notice.via)
  return [
    ...listed('duplicates', duplicates, 0, 0.5),
    ...listed('in_flight', direct, 0.1, 0.5),
    ...listed('in_flight', related, 3, 1),
  ]
}

/** Builds context packs. A part that fails or is slow is named in `omitted`, and the rest still comes. */
export class Packs {
  readonly #identifiers = new IdentifierSearch()

  constructor(private readonly parts: PackParts) {}

  /** Refuses a path that no project holds, or that leads through a file. */
  async check({ session, paths = [] }: Subject): Promise<void> {
    const { places } = this.parts
    for (const path of paths) {
      const survey = await places.all(path, places.atBase(session))
      await Promise.all(survey.places.map((place) => survey.read(place, () => entryAt(place))))
    }
  }

  /** Never throws. */
  async build(subject: Subject, budgetBytes = BUDGET_BYTES.default): Promise<Built> {
    const late = deferred()
    const timer = setTimeout(late.resolve, SLOW_MS)
    try {
      return await this.#build(subject, budgetBytes, late.promise)
    } finally {
      clearTimeout(timer)
    }
  }

  async #build(subject: Subject, budgetBytes: number, late: Promise<void>): Promise<Built> {
    // What is in memory still comes after the deadline.
    const slow = (): Promise<string> => late.then(() => nextTurn('slow'))
    const { session, task = session?.task ?? '', paths = session ? pathsOf(session) : [] } = subject
    const { coordination, commits } = this.parts
    const commitOf = this.parts.places.atBase(session)
    const unread = new Set<string>()
    const placesAt = async (path: string): Promise<Place[]> => {
      const survey = await this.parts.places.all(path, commitOf)
      await Promise.all(survey.places.map((place) => survey.read(place, () => entryAt({ ...place, path: '' }))))
      for (const project of survey.failures.keys()) unread.add(project)
      return survey.places.filter(({ project }) => !unread.has(project.name))
    }
    const room = Math.min(MAX_FILES, Math.floor(budgetBytes / BYTES_PER_FILE))
    const omitted = new Map<string, string>()
    const attempt = async <Item>(part: string, work: () => Promise<Item[]>, hasDeadline = true): Promise<Item[]> => {
      const working = work().catch((error: unknown) => this.#codeOf(part, error))
      const outcome = await (hasDeadline ? Promise.race([working, slow()]) : working)
      if (typeof outcome !== 'string') return outcome
      omitted.set(part, outcome)
      return []
    }

    const named = paths.slice(0, room)
    // A path that no project holds takes no other path's facts with it.
    const places = (await Promise.all(named.map((path) => attempt('files', () => placesAt(path))))).flat()
    // A pack with no paths is about every project.
    const everywhere = paths.length === 0 ? await attempt('files', () => placesAt('')) : undefined
    const allFiles = await attempt('files', () => filesOf(places))
    const files = allFiles.slice(0, room)
    const searched = async (): Promise<Place[]> => (places.length > 0 ? places : (everywhere ?? placesAt('')))
    const projects = [...new Set(places.map(({ project }) => project.name))]
    const isHurried = subject.isUnasked && (everywhere ?? places).some(isLarge)
    const search = <Item>(part: string, work: () => Promise<Item[]>): Promise<Item[]> =>
      attempt(part, () => (isHurried ? hurried(work()) : work()))
    const [owners, history, health, notes, together, holding] = await Promise.all([
      attempt('owners', () => ownerFacts(files)),
      search('history', () => lastChangeFacts(commits, files)),
      attempt('ref_health', async () => listed('ref_health', this.parts.redBranches(projects), 0.2, 0.5)),
      attempt('notes', async () => listed('notes', await this.parts.notesOn(paths), 0.6, 1)),
      search('related_by_history', () => changedTogether(commits, files.slice(0, MAX_FILES_WITH_COMPANIONS))),
      search('related_by_identifiers', () => holdingIdentifiers(this.#identifiers, task, searched)),
    ])
    const related = relatedItems(paths, { history: together, identifiers: holding })
    // Asked last, so that it is as fresh as the answer.
    const work = await attempt('in_flight', () => otherWork(coordination, subject, paths, [...related.keys()]), false)
    const failure = omitted.get('in_flight')
    if (failure) omitted.set('duplicates', failure)

    const own = files.map((file) => ({ ...(!file.exists && { new: true }), untrusted: { path: workspacePath(file) } }))
    const fileFacts = [...listed('files', own, 0.4, 1), ...listed('files', [...related.values()], 2, 1)]
    const facts = [...fileFacts, ...owners, ...history, ...workFacts(work), ...health, ...notes]
    const unexamined = paths.length - named.length + allFiles.length - files.length
    const pack = fitBudget(facts, { unexamined, omitted, unread: [...unread] }, budgetBytes)
    const shown = new Set([...pack.duplicates, ...pack.in_flight])
    return { pack, carried: work.filter((notice) => shown.has(notice)) }
  }

  #codeOf(part: string, error: unknown): string {
    if (!(error instanceof Failure) || error.code === 'git_failed')
      this.parts.log.error(`The part "${part}" of a context pack failed.`, error)
    return error instanceof Failure ? error.code : 'internal'
  }
}

/** The related files that are not mine anyway, by path. Each kind of relation gets its turn. */
function relatedItems(mine: readonly string[], found: Record<string, Place[]>): Map<string, object> {
  const candidates = Object.entries(found).flatMap(([by, places]) =>
    places
      .map(workspacePath)
      .filter((path) => !mine.some((folder) => isWithin(path, folder)))
      .map((path, turn) => ({ by, path, turn })),
  )
  const related = new Map<string, object>()
  for (const { by, path } of candidates.toSorted((a, b) => a.turn - b.turn))
    if (related.size < MAX_RELATED && !related.has(path)) related.set(path, { via: 'related', by, untrusted: { path } })
  return related
}
