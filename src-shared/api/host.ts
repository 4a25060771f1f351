import { z } from 'zod'
import { eventSchema } from '../events'
import { command, nothing, query, topic } from './method'

const hostInfoSchema = z.object({
  version: z.string(),
  root: z.string(),
  state_dir: z.string(),
  mcp_url: z.string(),
  pid: z.number(),
  started_at: z.number(),
  /** How an MCP client starts the stdio relay for this workspace. */
  relay: z.object({ command: z.string(), args: z.array(z.string()), env: z.record(z.string(), z.string()) }),
})
export type HostInfo = z.infer<typeof hostInfoSchema>

export const hostApi = {
  'host.info': query(nothing, hostInfoSchema),
  /** An address that opens the workbench in a browser, once. */
  'host.link': command(nothing, z.object({ ui_url: z.string() })),
  /** Ends the host as SIGTERM does. The connection closes when it has ended. */
  'host.stop': command(nothing, nothing),
  /** Oldest first. */
  'events.list': query(
    z.object({ after: z.number().default(0), limit: z.number().int().positive().max(10_000).default(1000) }),
    z.object({ events: z.array(eventSchema), latest: z.number() }),
  ),
}

export const hostTopics = {
  /** Every event after the seq `after` (default: from now on), in order and with none left out. */
  events: topic(z.object({ after: z.number().optional() }), z.object({ events: z.array(eventSchema) })),
}
