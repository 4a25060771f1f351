import type { HostInfo } from '@shared/api/host'
import type { Server } from '../mcp-servers'

/** What clients call our server. */
export const SERVER_NAME = 'swarmdeck'

export type Relay = HostInfo['relay']

/** All that one launch hands to its program. */
export interface Brief {
  launch: string
  task: string
  /** Nobody will answer it, so it must work without asking and then exit. */
  unattended: boolean
  url: string
  token: string
  /** The trusted servers of the workspace. */
  servers: ReadonlyMap<string, Server>
  /** For its files: private, outside every repository, and removed when it has ended. */
  folder: string
}

/** How a program is given its brief. No token goes into `args`, which every user of the machine can read. */
export interface Plan {
  args: string[]
  env?: Record<string, string>
  /** By absolute path, the content of each. They are removed when the program has ended. */
  files?: Record<string, string>
  /** By absolute path, the target of each. */
  links?: Record<string, string>
}

export interface Launcher {
  name: string
  title: string
  program: string
  /** How to get the program. */
  install?: string
  plan(brief: Brief): Plan
}

export interface Client {
  name: string
  title: string
  /** For a client that cannot take every tool. */
  toolsets?: string
  /** Where its configuration goes, and what goes there. */
  setup(relay: Relay): { file: string; config: string; command?: string[]; note?: string }
}

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

/** The trusted servers and ours, as `.mcp.json` would list them. */
export function serversOf({ servers, url, token }: Brief): [string, Server][] {
  const ours: Server = { type: 'http', url, headers: { Authorization: `Bearer ${token}` } }
  return [...new Map(servers).set(SERVER_NAME, ours)]
}

/** Fills in `${NAME}` and `${NAME:-default}`, for a client that would not. */
export function expanded({ command, args = [], env = {}, url, headers = {} }: Server): Server {
  const fill = (text: string): string =>
    text.replace(
      /\$\{(\w+)(?::-([^}]*))?\}/g,
      (_, name: string, fallback?: string) => process.env[name] || fallback || '',
    )
  const fillAll = (words: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(words).map(([name, value]) => [name, fill(value)]))
  if (command !== undefined) return { command: fill(command), args: args.map(fill), env: fillAll(env) }
  return { url: fill(url ?? ''), headers: fillAll(headers) }
}

/** Without `env` where there is none, to keep a set-up short. */
export function stdioEntry({ command, args, env }: Relay): Server {
  return { command, args, ...(Object.keys(env).length > 0 ? { env } : {}) }
}

export function envOptions(option: string, { env }: Relay): string[] {
  return Object.entries(env).flatMap(([name, value]) => [option, `${name}=${value}`])
}

/** The task, and what a general-purpose agent must know in order to finish it here. */
export function briefed(task: string): string {
  return [
    task,
    'You are in a worktree of your own, and your Swarmdeck session for this task has begun: do not call task_start. ' +
      'Call the swarmdeck tool `context` first, to see what other agents are doing. ' +
      'When the work is finished, land it with `commit_and_land` and `done: true`; if nothing had to change, call `task_end`.',
  ].join('\n\n')
}
