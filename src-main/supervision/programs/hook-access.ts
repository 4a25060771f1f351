import fs from 'node:fs'
import path from 'node:path'
import { commandLine } from '@shared/command-line'
import type { Relay } from './client'
import { json } from './mcp-config'

// Only the system's own. One from a snap, for example, may not read the state folder.
const CURL = '/usr/bin/curl'

/** How long a program should let a hook run. The host answers sooner. */
export const HOOK_TIMEOUT_S = {
  quick: 30,
  /** `permission_asked`, `turn_ended` and `awaits_wake`, which may wait for a person or a gate. */
  held: 86_400,
}

/** How a program's hooks reach the host. */
export interface HookAccess {
  /** A shell command that posts its stdin and prints the reply. It says nothing, and exits 0, if the host is away. */
  command(channel?: string): string
  /**
   * A file with `{origin, token}`; hooks go to `ORIGIN/hooks/PROGRAM`. For agents that the user starts, it is a folder
   * of such files, each named after the process id of an agent's program.
   */
  address: string
}

/** How the hooks of one launch reach the host. */
export interface LaunchHooks extends HookAccess {
  /** For a program that posts its hooks itself, with the token as bearer. A channel is a further path segment. */
  url: string
  /** By absolute path, what the commands read. They hold the token. */
  files: Record<string, string>
}

/** The `address` for agents that the user starts. */
export function hookAddressesIn(stateDir: string): string {
  return path.join(stateDir, 'hooks')
}

/** `hookProgram` runs start/hook/main.ts. */
export function hookAccess(hookProgram: Relay, program: string, address: string): HookAccess {
  const env = Object.entries(hookProgram.env).map(([name, value]) => `${name}=${value}`)
  const start = [...(env.length > 0 ? ['env', ...env] : []), hookProgram.command, ...hookProgram.args, address]
  return { address, command: (channel) => commandLine([...start, channel ? `${program}/${channel}` : program]) }
}

function curlConfig(url: string, token: string): string {
  const headers = [`Authorization: Bearer ${token}`, 'Content-Type: application/json', 'Expect:']
  const values = [`url = "${url}"`, 'noproxy = "*"', 'data-binary = "@-"', ...headers.map((one) => `header = "${one}"`)]
  return ['silent', 'fail', ...values, ''].join('\n')
}

/**
 * An agent waits for its hooks at every tool call, and curl starts far sooner than Node. A channel's hook stays with
 * the hook program, since its reply may be an exit status.
 */
export function launchHooks(
  hookProgram: Relay,
  program: string,
  { folder, origin, token }: { folder: string; origin: string; token: string },
): LaunchHooks {
  const access = hookAccess(hookProgram, program, path.join(folder, 'hook.json'))
  const url = `${origin}/hooks/${program}`
  const files = { [access.address]: json({ origin, token }) }
  if (!fs.existsSync(CURL)) return { ...access, url, files }
  const config = path.join(folder, 'hook.curl')
  // -q leaves out the user's .curlrc.
  const byCurl = `${commandLine([CURL, '-q', '--config', config])} 2>/dev/null || true`
  return {
    address: access.address,
    url,
    files: { ...files, [config]: curlConfig(url, token) },
    command: (channel) => (channel ? access.command(channel) : byCurl),
  }
}
