import type { HostInfo } from '@shared/api/host'
import type { HookAccess } from './hook-access'
import type { Server } from './mcp-config'

export type Relay = HostInfo['relay']

/** An MCP client, as the user sets it up for agents that Swarmdeck does not start. */
export interface Client {
  name: string
  title: string
  /** For a client that cannot take every tool. */
  toolsets?: string
  /** Where its configuration goes, and what goes there. */
  setup(relay: Relay): { file: string; config: string; command?: string[]; note?: string }
  /** The same for its hooks. */
  hookSetup?(hooks: HookAccess): { file: string; config: string; note?: string }
}

/** Without `env` where there is none, to keep a set-up short. */
export function stdioEntry({ command, args, env }: Relay): Server {
  return { command, args, ...(Object.keys(env).length > 0 ? { env } : {}) }
}

export function envOptions(option: string, { env }: Relay): string[] {
  return Object.entries(env).flatMap(([name, value]) => [option, `${name}=${value}`])
}
