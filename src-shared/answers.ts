import { z } from 'zod'
import { noticeSchema } from './notices'

/** The parts of tools' answers that the window puts into sentences, and that the demo checks. */

const paths = z.array(z.string())

export const packSchema = z.object({
  files: z.array(z.object({ via: z.string().optional(), untrusted: z.object({ path: z.string() }) })),
  owners: z.array(z.object({ owners: z.array(z.string()), untrusted: z.object({ paths }) })),
  history: z.array(
    z.object({
      commit: z.string(),
      author: z.string(),
      agent: z.string().optional(),
      changeset: z.string().optional(),
      untrusted: z.object({ title: z.string(), model: z.string().optional(), paths }),
    }),
  ),
  in_flight: z.array(noticeSchema),
  duplicates: z.array(noticeSchema),
  ref_health: z.array(
    z.object({
      ref: z.string(),
      red: z.boolean(),
      suspects: z.array(z.object({ commit: z.string(), agent: z.string().optional() })),
    }),
  ),
  notes: z.array(z.object({ id: z.string(), untrusted: z.object({ title: z.string() }) })),
  omitted: z.array(z.string()),
})
export type Pack = z.infer<typeof packSchema>

export const whoSchema = z.object({
  sessions: z.array(z.object({ session: z.string(), agent: z.string(), untrusted: z.object({ title: z.string() }) })),
})
