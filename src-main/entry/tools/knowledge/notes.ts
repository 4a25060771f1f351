import { z } from 'zod'
import { fitPage } from '../../../projects/history/page'
import { MAX_NOTE_PATHS } from '../../../landing/knowledge/note-file'
import type { NoteWriter, Written } from '../../../landing/knowledge/note-writer'
import { noteForAgent, type Notes } from '../../../landing/knowledge/notes'
import { cleanPathOrRoot } from '../../../base/workspace/clean-path'
import { landAnswer } from '../swarm/land-answer'
import { type Answer, defineTool, type Tool } from '../tool'

// A whole note fits one result.
const MAX_BODY_LENGTH = 24_000
const MAX_BODY_AMONG_SEVERAL = 4000
const MAX_NOTES_PER_PAGE = 50

const id = z.string().min(1).max(500)
const sha = z.string().max(64)

/** A write that has not landed answers as any such changeset does. */
function answer({ changeset, ...note }: Written, agent: string): Answer {
  if (!changeset || note.sha !== undefined) return { data: { ...note, changeset: changeset?.id } }
  const unlanded = landAnswer(changeset, agent, false)
  return { ...unlanded, data: { ...note, ...unlanded.data } }
}

export function noteTools(notes: Notes, writer: NoteWriter): Tool[] {
  const ingest = defineTool({
    name: 'knowledge_ingest',
    description:
      'Write down something that the next agent should know. The note lands in git as a draft, and with paths it ' +
      'appears in the context pack of whoever works there. To change a note, give its id and its present sha.',
    toolset: 'knowledge',
    effect: 'writes',
    fetches: 'always',
    input: z.strictObject({
      title: z
        .string()
        .max(200)
        .regex(/^\s*[^\s\0][^\n\0]*\s*$/, 'A title is one line, and not blank.')
        .describe('One line.'),
      body: z.string().max(MAX_BODY_LENGTH).describe('Markdown. It replaces the old body.'),
      paths: z
        .array(z.string())
        .max(MAX_NOTE_PATHS)
        .optional()
        .describe('The files or folders that it is about. It is stale once they change. Default: those it had.'),
      id: id.optional().describe('The note to change, or a name for a new one.'),
      sha: sha.optional().describe('The present sha of the note to change.'),
    }),
    summarize: ({ title }) => title,
    run: async (args, { agent }, { cause, signal }) =>
      answer(await writer.ingest({ name: agent, cause, signal }, args), agent),
  })

  const search = defineTool({
    name: 'knowledge_search',
    description:
      'Find notes by their words, by a path that they are about, or by id. A promoted note is settled knowledge; ' +
      'a stale one is about files that have changed since. Ask by id for the whole of a truncated note.',
    toolset: 'knowledge',
    effect: 'reads',
    fetches: 'when_stale',
    input: z.strictObject({
      query: z.string().max(1000).optional().describe('Words that must all occur in the title, body or paths.'),
      path: z.string().optional().describe('A file or folder, from the workspace root.'),
      id: id.optional().describe("A note's id."),
      offset: z.number().int().min(0).optional().describe('How many notes to skip, such as the last "next_offset".'),
    }),
    summarize: ({ query, path, id: named }) => [named, query, path].filter(Boolean).join(' '),
    async run({ offset = 0, ...args }) {
      const path = args.path === undefined ? undefined : cleanPathOrRoot(args.path)
      const library = await notes.open()
      const found = notes.find(library, { ...args, path })
      const wanted = found.slice(offset, offset + MAX_NOTES_PER_PAGE)
      const views = await Promise.all(wanted.map((note) => notes.view(library, note)))
      const maxBody = found.length === 1 ? Infinity : MAX_BODY_AMONG_SEVERAL
      const page = fitPage(
        views.map((view) => noteForAgent(view, maxBody)),
        120,
      )
      const next = offset + page.length
      return { data: { notes: page, ...(next < found.length && { truncated: true, next_offset: next }) } }
    },
  })

  const promote = defineTool({
    name: 'knowledge_promote',
    description: 'Mark a draft note as settled knowledge, once you have checked that it holds. Its sha changes.',
    toolset: 'knowledge',
    effect: 'writes',
    fetches: 'always',
    input: z.strictObject({ id: id.describe("The note's id."), sha: sha.describe('Its present sha.') }),
    summarize: (args) => args.id,
    run: async (args, { agent }, { cause, signal }) =>
      answer(await writer.promote({ name: agent, cause, signal }, args.id, args.sha), agent),
  })

  return [ingest, search, promote]
}
