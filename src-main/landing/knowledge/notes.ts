import type { NoteView } from '@shared/api/knowledge'
import { Failure } from '@shared/failure'
import { joinPath } from '@shared/paths'
import { sameEntry } from '../../base/git/entries'
import type { Settings } from '../../base/workspace/settings'
import type { CommitLog } from '../../projects/history/commit-log'
import { clip, type CommitSummary } from '../../projects/history/commits'
import type { Place } from '../../projects/history/files'
import type { Places } from '../../projects/history/places'
import { type Note, noteFile, type Shelf, Shelves } from './shelf'

const MAX_IN_PACK = 10
const MAX_BODY_IN_PACK = 500

/** The notes as one commit of the knowledge project has them. */
export interface Library {
  place: Place
  shelf: Shelf
}

interface NotesParts {
  settings: Settings
  places: Places
  commits: CommitLog
}

export function unknownNote(id: string): Failure {
  return new Failure('unknown_note', `There is no note ${JSON.stringify(id)}.`, {
    hint: 'knowledge_search lists the notes with their ids.',
  })
}

/** A note as agents are shown it, with a body cut to `maxBody` characters. */
export function noteForAgent(note: NoteView, maxBody: number): object {
  const { id, sha, promoted, author, title, body, paths, changed, problem } = note
  const untrusted = {
    title: clip(title, 200),
    body: clip(body, maxBody),
    ...(author && { author: clip(author, 64) }),
    ...(paths.length > 0 && { paths }),
    ...(changed.length > 0 && { changed }),
    ...(problem && { problem }),
  }
  return { id, sha, promoted, stale: changed.length > 0, ...(body.length > maxBody && { truncated: true }), untrusted }
}

/** Reads the notes at the head of the knowledge project's target. */
export class Notes {
  readonly #shelves = new Shelves()

  constructor(private readonly parts: NotesParts) {}

  /** The name of the project that holds the notes, if the settings give one. */
  get project(): string | undefined {
    return this.parts.settings.current().knowledge
  }

  async open(commitOf = this.parts.places.atHead()): Promise<Library> {
    if (this.project === undefined) {
      throw new Failure('no_knowledge_project', 'This workspace has no project for shared knowledge.', {
        hint: 'The operator names one with "knowledge: PROJECT" in swarmdeck.yaml, and runs "swarmdeck trust".',
      })
    }
    const place = await this.parts.places.project(this.project, commitOf)
    return { place, shelf: await this.#shelves.at(place.repository, place.commit) }
  }

  find({ shelf }: Library, { query = '', path, id }: { query?: string; path?: string; id?: string }): Note[] {
    const notes = path === undefined ? [...shelf.byId.values()] : shelf.about(path)
    return matching(id === undefined ? notes : notes.filter((note) => note.id === id), query)
  }

  /** For the context pack of `paths`: promoted notes first. */
  async forPack(paths: readonly string[]): Promise<object[]> {
    if (this.project === undefined || paths.length === 0) return []
    const library = await this.open()
    const notes = [...new Set(paths.flatMap((path) => library.shelf.about(path)))]
    const first = notes.toSorted((a, b) => Number(b.promoted) - Number(a.promoted)).slice(0, MAX_IN_PACK)
    const views = await Promise.all(first.map((note) => this.view(library, note)))
    return views.map((view) => noteForAgent(view, MAX_BODY_IN_PACK))
  }

  async view({ place }: Library, note: Note): Promise<NoteView> {
    const { id, sha, title, body, promoted, paths, author, updatedAt, problem } = note
    const own = { ...place, path: noteFile(id) }
    const stale = await Promise.all(paths.map((path) => this.#hasChanged(note, own, path)))
    const changed = paths.filter((_, index) => stale[index])
    const file = joinPath(place.project.path, own.path)
    return { id, sha, title, body, promoted, paths, changed, author, updated_at: updatedAt, problem, file }
  }

  /** What a path holds now: an object id, or null. A folder of several projects has one for each. */
  async versionOf(path: string): Promise<string | null> {
    const { places } = await this.parts.places.all(path, this.parts.places.atHead())
    const entries = await Promise.all(places.map((one) => one.repository.objects.entry(one.commit, one.path)))
    return entries.flatMap((entry) => entry?.oid ?? []).join(' ') || null
  }

  async #hasChanged(note: Note, own: Place, path: string): Promise<boolean> {
    try {
      const recorded = note.versions.get(path)
      return recorded === undefined ? await this.#changedAfter(own, path) : recorded !== (await this.versionOf(path))
    } catch (error) {
      // Its project has left the workspace, is not cloned here or is broken: nothing vouches for the note.
      if (error instanceof Failure && error.code !== 'busy') return true
      throw error
    }
  }

  /** A note written by hand records no versions, so its last commit stands for when it was written. */
  async #changedAfter(own: Place, path: string): Promise<boolean> {
    const last = async ({ repository, commit, path: inner }: Place): Promise<CommitSummary | undefined> =>
      commit ? (await this.parts.commits.list(repository, commit, { path: inner, skip: 0, count: 1 }))[0] : undefined
    const written = await last(own)
    if (!written) return false
    const { places, failures } = await this.parts.places.all(path, this.parts.places.atHead())
    if (failures.size > 0) return true
    for (const place of places) {
      const { objects } = place.repository
      const changed =
        place.repository === own.repository
          ? !sameEntry(await objects.entry(written.commit, place.path), await objects.entry(place.commit, place.path))
          : ((await last(place))?.at ?? 0) > written.at
      if (changed) return true
    }
    return false
  }
}

const MAX_WORDS = 32
const searchable = new WeakMap<Note, { name: string; all: string }>()

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
}

function textOf(note: Note): { name: string; all: string } {
  let text = searchable.get(note)
  if (!text) {
    const name = fold([note.title, note.id, ...note.paths].join('\n'))
    searchable.set(note, (text = { name, all: `${name}\n${fold(note.body)}` }))
  }
  return text
}

/** The notes that hold every word, whatever its case and accents. Words in the title count most, then promotion. */
function matching(notes: Iterable<Note>, query: string): Note[] {
  const words = (fold(query).match(/[^\s"]+/g) ?? []).slice(0, MAX_WORDS)
  const scored = [...notes].flatMap((note) => {
    if (!words.every((word) => textOf(note).all.includes(word))) return []
    return [
      { note, score: 2 * words.filter((word) => textOf(note).name.includes(word)).length + Number(note.promoted) },
    ]
  })
  return scored
    .toSorted((a, b) => b.score - a.score || (b.note.updatedAt ?? 0) - (a.note.updatedAt ?? 0))
    .map(({ note }) => note)
}
