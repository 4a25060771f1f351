import { randomBytes } from 'node:crypto'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { cleanPath } from '../../base/workspace/clean-path'
import type { Coordination } from '../../coordination/coordination'
import { clip } from '../../projects/history/commits'
import { workspacePath } from '../../projects/history/files'
import type { Changeset } from '../changesets/changeset'
import { draftFromChanges } from '../changesets/from-changes'
import type { Decisions } from '../decisions'
import type { Intake } from '../intake'
import type { Progress } from '../progress'
import { formatNote } from './note-file'
import { type Library, type Notes, unknownNote } from './notes'
import { MAX_NOTES, type Note, noteFile } from './shelf'

const NEW_ID = /^[\p{L}\d][\p{L}\d._-]{0,99}$/u

interface LandingParts {
  intake: Intake
  decisions: Decisions
  progress: Progress
}

export interface Author {
  name: string
  cause: Cause
  signal: AbortSignal
}

export interface Draft {
  title: string
  body: string
  paths?: readonly string[]
  id?: string
  sha?: string
}

export interface Written {
  id: string
  /** Missing while the changeset has not landed. */
  sha?: string
  /** Missing if there was nothing to change. */
  changeset?: Changeset
}

function staleSha(id: string, why: string): Failure {
  return new Failure('stale_sha', `The note ${JSON.stringify(id)} ${why}.`, {
    hint: 'Read it with knowledge_search, merge your change into it, and send that with its present sha.',
  })
}

function locked({ shelf }: Library, id: string, sha: string | undefined): Note {
  const note = shelf.byId.get(id)
  if (!note) throw unknownNote(id)
  if (note.sha === sha) return note
  throw staleSha(id, sha === undefined ? 'exists, and changing it needs its sha' : 'has changed since you read it')
}

function newId(title: string): string {
  const words = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['note']
  return `${words.join('-').slice(0, 48).replace(/-$/, '')}-${randomBytes(3).toString('hex')}`
}

/**
 * Changes notes by landing their files. Every write sets the line `updated`, so two writes from one version always
 * conflict: the sha lock holds through the queue, a wait for review, and a race with another machine.
 */
export class NoteWriter {
  #lastMoment = 0

  constructor(
    private readonly notes: Notes,
    private readonly coordination: Coordination,
    private readonly landing: LandingParts,
  ) {}

  /** A changed note is a draft again, and speaks of its paths as they are now. */
  async ingest(author: Author, draft: Draft): Promise<Written> {
    const { id, sha, body } = draft
    const title = draft.title.trim()
    if (id === undefined && sha !== undefined)
      throw new Failure('invalid_arguments', 'A sha needs the id of the note that it belongs to.')
    const library = await this.notes.open()
    const { byId } = library.shelf
    const old = id !== undefined && (byId.has(id) || sha !== undefined) ? locked(library, id, sha) : undefined
    if (!old && byId.size >= MAX_NOTES) throw new Failure('too_large', `There can be at most ${MAX_NOTES} notes.`)
    if (!old && id !== undefined && !NEW_ID.test(id))
      throw new Failure(
        'invalid_arguments',
        `The id ${JSON.stringify(id)} is not 1-100 letters, digits, ".", "_" or "-".`,
      )
    const paths = draft.paths ? [...new Set(draft.paths.map(cleanPath))] : (old?.paths ?? [])
    const isRepeat = (note: Note): boolean =>
      note.title === title && note.body === body && note.paths.join('\0') === paths.join('\0')
    const repeated = id === undefined ? [...byId.values()].find(isRepeat) : undefined
    if (repeated) return { id: repeated.id, sha: repeated.sha }

    const versions = await Promise.all(paths.map(async (path) => [path, await this.notes.versionOf(path)] as const))
    const about =
      paths.length > 0 ? { paths, versions: Object.fromEntries(versions) } : { paths: undefined, versions: undefined }
    const fields = { ...old?.fields, title, promoted: false, promoted_by: undefined, author: author.name, ...about }
    const message = `${old ? 'Update' : 'Add'} the note "${clip(title, 60)}"`
    return this.#write(author, library, id ?? newId(title), fields, body, message)
  }

  async promote(author: Author, id: string, sha: string): Promise<Written> {
    const library = await this.notes.open()
    const note = locked(library, id, sha)
    if (note.promoted) return { id, sha }
    if (note.problem) {
      const file = workspacePath({ ...library.place, path: noteFile(id) })
      throw new Failure('bad_note', `${JSON.stringify(file)} must be mended first. ${note.problem}`)
    }
    // Without versions, this write would pass for the moment at which the note was last known to hold.
    const { changed } = await this.notes.view(library, note)
    const versionOf = async (path: string): Promise<[string, string | null]> => [
      path,
      changed.includes(path) ? 'outdated' : await this.notes.versionOf(path),
    ]
    const unrecorded = await Promise.all(note.paths.filter((path) => !note.versions.has(path)).map(versionOf))
    const versions = unrecorded.length > 0 && { versions: Object.fromEntries([...note.versions, ...unrecorded]) }
    const fields = { ...note.fields, ...versions, promoted: true, promoted_by: author.name }
    return this.#write(author, library, id, fields, note.body, `Promote the note "${clip(note.title, 60)}"`)
  }

  async #write(
    author: Author,
    library: Library,
    id: string,
    fields: Record<string, unknown>,
    body: string,
    message: string,
  ): Promise<Written> {
    const place = { ...library.place, path: noteFile(id) }
    const content = formatNote({ ...fields, updated: this.#nextMoment(library.shelf.byId.get(id)) }, body)
    const changes = [{ path: workspacePath(place), content }]
    const request = { agent: author.name, message, changes, base: place.commit ?? undefined }
    const { intake, progress, decisions } = this.landing
    const sent = intake.submit(author.name, await draftFromChanges(this.coordination, request), author.cause)
    const changeset = await progress.answered(sent, author.signal)
    if (changeset.outcome.status === 'conflict') {
      const failure = staleSha(id, 'was changed by another write at the same time')
      await decisions.close(changeset, 'discarded', author.cause, failure.message)
      throw failure
    }
    const commit = changeset.outcome.commits?.at(-1)?.commit
    const entry = commit === undefined ? undefined : await place.repository.objects.entry(commit, place.path)
    return { id, sha: entry?.oid, changeset }
  }

  /** A time that differs from the note's and from all that this host has written, so that two writes conflict. */
  #nextMoment(note: Note | undefined): string {
    this.#lastMoment = Math.max(Date.now(), this.#lastMoment + 1)
    if (this.#lastMoment === note?.updatedAt) this.#lastMoment++
    return new Date(this.#lastMoment).toISOString()
  }
}
