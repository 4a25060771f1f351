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
  const unlanded = landAnswer(changeset, agent, { mayForce: false })
  return { ...unlanded, data: { ...note, ...unlanded.data } }
}

export function noteTools(notes: Notes, writer: NoteWriter): Tool[] {
  const ingest = defineTool({
    name: 'knowledge_ingest',
    description:
      'Write a note for the next agent who works on these paths. To change a note, give its id and present sha.',
    toolset: 'knowledge',
    effect: 'writes',
    fetches: 'always',
    input: z.strictObject({
      title: z
        .string()
        .max(200)
        .regex(/^\s*[^\s\0][^\n\0]*\s*$/, 'A title is one line, and not blank.'),
      body: z.string().max(MAX_BODY_LENGTH).describe(`Markdown, up to ${MAX_BODY_LENGTH} characters.`),
      paths: z.array(z.string()).max(MAX_NOTE_PATHS).optional(),
      id: id.optional(),
      sha: sha.optional(),
    }),
    summarize: ({ title }) => title,
    run: async (args, { agent }, { cause, signal }) =>
      answer(await writer.ingest({ name: agent, cause, signal }, args), agent),
  })

  const search = defineTool({
    name: 'knowledge_search',
    description: 'Find notes by words, path or id. A stale note is about files that have changed since.',
    toolset: 'knowledge',
    effect: 'reads',
    fetches: 'when_stale',
    input: z.strictObject({
      query: z.string().max(1000).optional().describe('Words that must all occur.'),
      path: z.string().optional(),
      id: id.optional().describe('Gives the whole note.'),
      offset: z.number().int().min(0).optional().describe('The last next_offset.'),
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
    description: 'Mark a draft note as settled, once you have checked it.',
    toolset: 'knowledge',
    effect: 'writes',
    fetches: 'always',
    input: z.strictObject({ id: id, sha: sha.describe('Its present sha.') }),
    summarize: (args) => args.id,
    run: async (args, { agent }, { cause, signal }) =>
      answer(await writer.promote({ name: agent, cause, signal }, args.id, args.sha), agent),
  })

  return [ingest, search, promote]
}
