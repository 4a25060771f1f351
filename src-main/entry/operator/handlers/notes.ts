import { codeOf, Failure, messageOf } from '@shared/failure'
import { changesetView } from '../../../landing/changesets/changeset'
import type { NoteWriter } from '../../../landing/knowledge/note-writer'
import { type Notes, unknownNote } from '../../../landing/knowledge/notes'
import type { Handlers } from '../dispatcher'

// Each note costs a look at its paths, and the list is asked for again after every land.
const MAX_NOTES_LISTED = 500

/** The writer's hint names a tool, which only agents have. */
function inOperatorsWords(error: unknown): never {
  if (codeOf(error) !== 'stale_sha') throw error
  throw new Failure('stale_sha', messageOf(error), { hint: 'Read it again, and promote it if it is still a draft.' })
}

export function noteHandlers(notes: Notes, writer: NoteWriter): Handlers {
  return {
    'notes.search': async ({ query, promoted }) => {
      const { project } = notes
      if (project === undefined) return { notes: [], total: 0 }
      const library = await notes.open()
      const found = notes.find(library, { query }).filter((note) => note.promoted === (promoted ?? note.promoted))
      const views = await Promise.all(found.slice(0, MAX_NOTES_LISTED).map((note) => notes.view(library, note)))
      return { project, notes: views.map(({ body: _body, file: _file, ...summary }) => summary), total: found.length }
    },
    'notes.get': async ({ id }) => {
      const library = await notes.open()
      const note = library.shelf.byId.get(id)
      if (!note) throw unknownNote(id)
      return notes.view(library, note)
    },
    'notes.promote': async ({ id, sha }, { cause, signal }) => {
      const { changeset } = await writer.promote({ name: cause.actor, cause, signal }, id, sha).catch(inOperatorsWords)
      return { changeset: changeset && changesetView(changeset) }
    },
  }
}
