import { Failure } from '@shared/failure'
import { foldersAbove } from '@shared/paths'
import { LRUCache } from 'lru-cache'
import { isFile, MODE } from '../../base/git/entries'
import type { Repository } from '../../base/git/repository'
import { decodeText } from '../../base/workspace/text'
import { SetMap } from '../../coordination/overlaps/set-map'
import { type NoteFile, parseNote } from './note-file'

const NOTES_FOLDER = 'notes'
export const MAX_NOTES = 5000
// A body at its limit, with room for front matter.
const MAX_FILE_BYTES = 256 << 10
const MAX_SHELF_BYTES = 32 << 20

export interface Note extends NoteFile {
  /** Its file's path within the notes folder, without `.md`. */
  id: string
  sha: string
  title: string
  size: number
}

export function noteFile(id: string): string {
  return `${NOTES_FOLDER}/${id}.md`
}

/** All the notes of one commit. */
export class Shelf {
  readonly byId: ReadonlyMap<string, Note>
  readonly #on = new SetMap<string, Note>()
  readonly #below = new SetMap<string, Note>()

  constructor(notes: readonly Note[]) {
    this.byId = new Map(notes.map((note) => [note.id, note]))
    for (const note of notes)
      for (const path of note.paths) {
        this.#on.add(path, note)
        for (const folder of ['', ...foldersAbove(path)]) this.#below.add(folder, note)
      }
  }

  /** The notes about a path itself, then about what it holds, then about the folders above it. */
  about(path: string): Note[] {
    const above = foldersAbove(path).toReversed()
    const lists = [this.#on.get(path), this.#below.get(path), ...above.map((folder) => this.#on.get(folder))]
    return [...new Set(lists.flatMap((notes) => [...notes]))]
  }
}

/** Reads each version of the notes folder once, and each note in it only if it differs from the last version's. */
export class Shelves {
  readonly #byTree = new LRUCache<string, Promise<Shelf>>({ max: 2 })
  #latest = new Shelf([])

  async at(repository: Repository, commit: string | null): Promise<Shelf> {
    const folder = await repository.objects.entry(commit, NOTES_FOLDER)
    if (folder?.mode !== MODE.folder) return new Shelf([])
    let shelf = this.#byTree.get(folder.oid)
    if (!shelf) {
      this.#byTree.set(folder.oid, (shelf = this.#read(repository, folder.oid)))
      shelf.catch(() => this.#byTree.delete(folder.oid))
    }
    return shelf
  }

  async #read({ objects }: Repository, tree: string): Promise<Shelf> {
    const files: { id: string; sha: string }[] = []
    for await (const [path, entry] of objects.walk(tree, '')) {
      if (isFile(entry) && path.endsWith('.md')) files.push({ id: path.slice(0, -3), sha: entry.oid })
      if (files.length > MAX_NOTES) throw new Failure('too_large', `There are more than ${MAX_NOTES} notes.`)
    }
    let bytes = 0
    const read = async ({ id, sha }: { id: string; sha: string }): Promise<Note> => {
      const earlier = this.#latest.byId.get(id)
      const known = earlier?.sha === sha ? earlier : undefined
      const size = known?.size ?? (await objects.size(sha))
      const fits = size <= MAX_FILE_BYTES
      if (fits && (bytes += size) > MAX_SHELF_BYTES)
        throw new Failure('too_large', `The notes together are larger than the limit of ${MAX_SHELF_BYTES} bytes.`)
      if (known) return known
      const file = fits
        ? parseNote(decodeText(await objects.blob(sha)))
        : { ...parseNote(''), problem: `Its file is larger than the limit of ${MAX_FILE_BYTES} bytes.` }
      return { ...file, id, sha, size, title: file.title ?? id }
    }
    return (this.#latest = new Shelf(await Promise.all(files.map(read))))
  }
}
