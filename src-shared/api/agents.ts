import { z } from 'zod'
import { agentViewSchema, credentialSchema } from '../agents'
import { toolsetSchema } from '../calls'
import { command, nothing, query } from './method'

const agentName = z.object({ name: z.string() })
const stopped = agentName.extend({ cancelled: z.number() })

export const agentsApi = {
  'agents.list': query(nothing, z.array(agentViewSchema), ['agent', 'call']),
  /** The only time that these tokens are shown. */
  'agents.add': command(
    z.object({ names: z.array(z.string()).min(1), toolsets: z.array(toolsetSchema).min(1).optional() }),
    z.array(credentialSchema),
  ),
  /**
   * A token for a stdio relay: one more for the agent `name`, or that of a new agent named after `client`.
   * A relay that gives its `pid` is answered a connection. The sessions begun on it end when that process does.
   */
  'agents.enrol': command(
    z.object({ name: z.string().optional(), client: z.string().optional(), pid: z.int32().positive().optional() }),
    credentialSchema.extend({ connection: z.string().optional() }),
  ),
  /** The relay with this connection is about to exit. */
  'agents.leave': command(agentName.extend({ connection: z.string() }), nothing),
  /** Takes back an agent that `agents.enrol` named. Any other stays. */
  'agents.forget': command(agentName, nothing),
  /** Its tokens stop working, and it is stopped. */
  'agents.revoke': command(agentName, stopped),
  /** Cancels its calls and ends its program, if we started it. Returns when they have ended. */
  'agents.stop': command(agentName, stopped),
}
