import { newId } from '@shared/ids'
import { z } from 'zod'
import { birthOf, isRunning } from '../process/process-list'

/** A running `swarmdeck mcp`. It is known by its process, which outlasts a restart of the host and cannot hide its end. */
export const relayProcessSchema = z.object({
  pid: z.number(),
  birth: z.string().optional(),
  /** All its calls come on this connection, so its sessions can be told from those of the agent's other clients. */
  connection: z.string(),
})
export type RelayProcess = z.infer<typeof relayProcessSchema>

export function newConnection(agent: string, kind: 'conn' | 'relay' = 'conn'): string {
  return `${newId(kind)}.${agent}`
}

export function isRelayConnection(connection: string): boolean {
  return connection.startsWith('relay_')
}

export function isAlive({ pid, birth }: RelayProcess): boolean {
  return birth === undefined ? isRunning(pid) : birthOf(pid) === birth
}

/** Nothing for a process that cannot be seen from here, such as one in a container. */
export function relayProcess(pid: number, agent: string): RelayProcess | undefined {
  const relay = { pid, birth: birthOf(pid), connection: newConnection(agent, 'relay') }
  return isAlive(relay) ? relay : undefined
}
