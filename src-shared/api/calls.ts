import { z } from 'zod'
import { callDetailsSchema, callRowSchema, jsonObjectSchema, toolViewSchema, trafficFrameSchema } from '../calls'
import { command, nothing, query, topic } from './method'

const callId = z.object({ id: z.string() })
const page = z.object({
  /** Only rows with a smaller `seq`. */
  before: z.number().optional(),
  /** The rows just above this `seq`, in place of the newest. They still come newest first. */
  after: z.number().optional(),
  limit: z.number().int().positive().max(5000).default(200),
})

export const callsApi = {
  /** Newest first. `matching` and `total` count the whole journal, whatever the page. */
  'calls.list': query(
    page.extend({ filter: z.string().max(2000).default('') }),
    z.object({ calls: z.array(callRowSchema), matching: z.number(), total: z.number() }),
    ['call'],
  ),
  'calls.get': query(callId, callDetailsSchema),
  /** Failed and interrupted calls whose answer never reached their agent, newest first. */
  'calls.unheard': query(nothing, z.array(callRowSchema), ['call']),
  /** The values that a filter can be completed with. */
  'calls.facets': query(
    nothing,
    z.object({ agent: z.array(z.string()), tool: z.array(z.string()), project: z.array(z.string()) }),
  ),
  /** Calls by when they began, oldest first. `at` is a multiple of `bucket_ms`; empty buckets are left out. */
  'calls.counts': query(
    z.object({ since: z.number(), bucket_ms: z.number().int().min(100) }),
    z.array(z.object({ at: z.number(), calls: z.number(), errors: z.number() })),
    ['call'],
  ),
  /** Returns when the call has ended. */
  'calls.cancel': command(callId, callRowSchema),
  /** A tool that writes fails with `confirmation_required` unless `confirmed`. Returns the new call once it has ended. */
  'calls.replay': command(
    callId.extend({ arguments: jsonObjectSchema.optional(), confirmed: z.boolean().default(false) }),
    callDetailsSchema,
  ),
  'tools.list': query(nothing, z.array(toolViewSchema)),
  /** Newest first. */
  'traffic.list': query(
    page.extend({ agent: z.string().optional() }),
    z.object({ frames: z.array(trafficFrameSchema), total: z.number() }),
  ),
}

export const callTopics = {
  /** Calls that began or changed, in batches. After `skipped`, list them again. */
  calls: topic(nothing, z.object({ calls: z.array(callRowSchema), skipped: z.boolean() })),
  /** One call with its live output: at once, and again whenever it changes. */
  call: topic(callId, callDetailsSchema),
  /** The live mirror of JSON-RPC frames. Under load it skips some, and counts them; `traffic.list` has them all. */
  traffic: topic(nothing, z.object({ frames: z.array(trafficFrameSchema), skipped: z.number() })),
}
