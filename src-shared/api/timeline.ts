import { z } from 'zod'
import { eventSchema } from '../events'
import { nothing, query } from './method'

const hotFileSchema = z.object({ path: z.string(), stops: z.number(), conflicts: z.number() })
export type HotFile = z.infer<typeof hotFileSchema>

/** What is read from the event log. */
export const timelineApi = {
  /** The last event of each session that was live after the event `seq`, of each open changeset, and of a pause. */
  'events.standing': query(z.object({ seq: z.number() }), z.array(eventSchema)),
  /** Oldest first. `at` is a multiple of `bucket_ms`; empty buckets are left out. */
  'changesets.counts': query(
    z.object({ since: z.number(), bucket_ms: z.number().int().min(1000) }),
    z.array(z.object({ at: z.number(), lands: z.number(), stops: z.number() })),
    ['changeset'],
  ),
  /** The files that have caused the most stops and conflicts, worst first. */
  'overlaps.hot': query(nothing, z.array(hotFileSchema), ['changeset']),
}
