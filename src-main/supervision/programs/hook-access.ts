import path from 'node:path'
import { commandLine } from '@shared/command-line'
import type { Relay } from './client'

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
