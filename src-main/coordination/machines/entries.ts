import { z } from 'zod'
import { landSchema } from '../lands/lands'

/** Paths by the key of their project's remote, each from that project's root. '' is the whole project. */
const placesSchema = z.record(z.string(), z.array(z.string()))
export type Places = z.infer<typeof placesSchema>

const about = { agent: z.string().regex(/^[\w.-]{1,64}$/), remotes: z.array(z.string()) }

/** What a host publishes, in terms that hold on every machine. Times are on the database's clock. */
export const entrySchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('session'),
    ...about,
    task: z.string(),
    taskKey: z.string().optional(),
    model: z.string().optional(),
    branch: z.string().optional(),
    byCommit: z.boolean(),
    paths: placesSchema,
    claims: placesSchema,
    folders: placesSchema,
    changed: placesSchema,
    startedAt: z.number(),
    activeAt: z.number(),
  }),
  landSchema.pick({ commit: true, session: true, title: true, taskKey: true, at: true }).extend({
    kind: z.literal('land'),
    ...about,
  }),
])
export type Entry = z.infer<typeof entrySchema>
export type SessionEntry = Extract<Entry, { kind: 'session' }>

/** By a session's id or a commit's. Null says that the session has ended. */
export type Entries = Map<string, Entry | null>

/** Another host, and what it has published since it was last read. */
export interface Peer {
  host: string
  machine: string
  /** Its lease has not run out. */
  live: boolean
  /** `entries` is all that it has, so a session that is not among them has ended. */
  whole: boolean
  entries: Entries
}
