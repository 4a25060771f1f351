import { z } from 'zod'
import {
  clientSetupSchema,
  launcherViewSchema,
  launchRequestSchema,
  launchViewSchema,
  mcpServerViewSchema,
} from '../launches'
import { MAX_AT_ONCE, MAX_QUEUED, promptSchema } from '../launches'
import { sizeSchema, terminalFrameSchema } from '../terminals'
import { command, nothing, query, topic } from './method'

const MAX_KEYS_LENGTH = 1 << 20

const launchId = z.object({ launch: z.string() })
const serverName = z.object({ server: z.string() })

export const launchesApi = {
  'clients.list': query(nothing, z.array(clientSetupSchema)),
  'launchers.list': query(nothing, z.array(launcherViewSchema), ['settings']),
  /** Oldest first. */
  'launches.list': query(nothing, z.object({ launches: z.array(launchViewSchema), at_once: z.number() }), ['launch']),
  /** Queues all or none. */
  'launches.add': command(
    z.object({ requests: z.array(launchRequestSchema).min(1).max(MAX_QUEUED) }),
    z.array(launchId),
  ),
  /** How many launches of the queue may work together. */
  'launches.limit': command(z.object({ at_once: z.number().int().min(1).max(MAX_AT_ONCE) }), nothing),
  /** Returns when their processes have ended. One that is queued never starts. */
  'launches.stop': command(z.object({ launches: z.array(z.string()) }), nothing),
  /** Queues the task of a launch that has exited once more. */
  'launches.repeat': command(launchId, launchId),
  /** Forgets launches that have exited, and their screens. */
  'launches.dismiss': command(z.object({ launches: z.array(z.string()) }), nothing),
  /** Begins a launch whose program the caller runs in its own terminal, while it holds the topic `launch.program`. */
  'launches.begin': command(launchRequestSchema, launchId),
  /** The caller's program is running, and can be ended by its id. It is not `wanted` if it was stopped meanwhile. */
  'launches.started': command(launchId.extend({ pid: z.number().int().positive() }), z.object({ wanted: z.boolean() })),
  /** Returns when all has been cleared up after the caller's program. */
  'launches.exited': command(
    launchId.extend({ code: z.number().optional(), signal: z.number().optional() }),
    launchViewSchema,
  ),

  // These two are queries so that they are not journalled: keys come by the thousand, and some are passwords.
  'terminals.type': query(launchId.extend({ keys: z.string().max(MAX_KEYS_LENGTH) }), nothing),
  'terminals.resize': query(launchId.extend(sizeSchema.shape), nothing),
  /** Pastes a prompt, and presses Enter. While a dialog is open the prompt `waits`, and follows when it has closed. */
  'terminals.submit': command(launchId.extend({ text: promptSchema }), z.object({ waits: z.boolean().optional() })),

  'mcp_servers.list': query(nothing, z.array(mcpServerViewSchema), ['mcp_server']),
  /** `hash` names the version that the operator saw. Without it, the server is trusted as it is now. */
  'mcp_servers.trust': command(serverName.extend({ hash: z.string().optional() }), mcpServerViewSchema),
  'mcp_servers.distrust': command(serverName, nothing),
}

const programSchema = z.object({
  command: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string().optional()),
})

export const launchTopics = {
  /** A launch's screen with its scrollback, then every change. */
  terminal: topic(launchId, terminalFrameSchema),
  /** What to run for a launch of `launches.begin`, and later how it ended. The launch is stopped when the subscription ends. */
  'launch.program': topic(launchId, z.object({ program: programSchema.optional(), ending: z.string().optional() })),
}
