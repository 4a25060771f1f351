import { z } from 'zod'
import { errorSchema } from '../failure'
import { forgeKindSchema } from '../pull-requests'
import { command, nothing, query } from './method'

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
  /** Why the checkout stays behind the remote although it could follow, such as an uncommitted edit. */
  behind: errorSchema.optional(),
  forge: forgeKindSchema.optional(),
  /** Why the forge cannot be asked. Lands go on, and their pull requests follow later. */
  forge_error: errorSchema.optional(),
})
export type Freshness = z.infer<typeof freshnessSchema>

const machineSchema = z.object({ host: z.string(), machine: z.string(), sessions: z.number() })
export type MachineView = z.infer<typeof machineSchema>

/** How this host shares sessions with others. A host that shares none has only `others`, which is empty. */
export const sharingSchema = z.object({
  /** The database's, with no user and no password. */
  address: z.string().optional(),
  machine: z.string().optional(),
  lost: z.object({ since: z.number(), reason: z.string() }).optional(),
  /** What is wrong with a database that works all the same. */
  warning: z.string().optional(),
  others: z.array(machineSchema),
})
export type Sharing = z.infer<typeof sharingSchema>

export const syncApi = {
  'machines.state': query(nothing, sharingSchema, ['machines', 'session']),
  /** The projects that land through a remote. */
  'sync.list': query(nothing, z.array(freshnessSchema), ['sync', 'settings']),
  /** Fetches now, also after refused credentials. Returns when it is over. */
  'sync.now': command(z.object({ project: z.string().optional() }), z.array(freshnessSchema)),
}
