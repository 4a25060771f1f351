import { z } from 'zod'
import { errorSchema } from '../failure'
import { command, query } from './method'

/** How fresh one project's copy of its remote is. */
export const freshnessSchema = z.object({
  project: z.string(),
  remote: z.string(),
  /** When the last fetch that succeeded began. */
  synced_at: z.number().optional(),
  /** Why the last sync or push failed. */
  error: errorSchema.optional(),
  /** Why the local branch cannot follow the remote's. Lands and reads go on. */
  diverged: errorSchema.optional(),
})
export type Freshness = z.infer<typeof freshnessSchema>

export const syncApi = {
  /** The projects that land through a remote. Follows the subjects `sync` and `settings`. */
  'sync.list': query(z.object({}), z.array(freshnessSchema)),
  /** Fetches now, also after refused credentials. Returns when it is over. */
  'sync.now': command(z.object({ project: z.string().optional() }), z.array(freshnessSchema)),
}
