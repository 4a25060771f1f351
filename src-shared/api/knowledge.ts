import { z } from 'zod'
import { changesetViewSchema } from '../changesets'
import { command, type Cue, query } from './method'

const noteSummarySchema = z.object({
  id: z.string(),
  /** The id of the note's blob. */
  sha: z.string(),
  title: z.string(),
  promoted: z.boolean(),
  paths: z.array(z.string()),
  /** Those of `paths` that have changed since the note was written. With any, the note is stale. */
  changed: z.array(z.string()),
  author: z.string().optional(),
  updated_at: z.number().optional(),
  /** Why its front matter could not be read. */
  problem: z.string().optional(),
})
export type NoteSummary = z.infer<typeof noteSummarySchema>

const noteSchema = noteSummarySchema.extend({ body: z.string(), file: z.string() })
export type NoteView = z.infer<typeof noteSchema>

// A land or a sync can change a note or its paths, and the settings name the project that holds the notes.
const NOTE_CUES: Cue[] = ['changeset', 'sync', 'settings']

export const knowledgeApi = {
  /** Best matches first. `project` is missing while the settings name none for knowledge. */
  'notes.search': query(
    z.object({ query: z.string().optional(), promoted: z.boolean().optional() }),
    z.object({ project: z.string().optional(), notes: z.array(noteSummarySchema), total: z.number() }),
    NOTE_CUES,
  ),
  'notes.get': query(z.object({ id: z.string() }), noteSchema, NOTE_CUES),
  /** There is no changeset if the note was promoted already. */
  'notes.promote': command(
    z.object({ id: z.string(), sha: z.string() }),
    z.object({ changeset: changesetViewSchema.optional() }),
  ),
}
