import { commandLine } from '@shared/command-line'
import { Failure } from '@shared/failure'
import type { ClientSetup } from '@shared/launches'
import { ADAPTERS } from '../programs/adapters'
import type { Client, Relay } from '../programs/client'
import { cursor, vscode } from '../programs/editors'
import { hookAccess, hookAddressesIn } from '../programs/hook-access'

export const CLIENTS: readonly Client[] = [...ADAPTERS, cursor, vscode]

/** By its name or its title, however that is spelt: `claude`, `claude-code`, `VS Code`. */
export function clientNamed(given: string): Client {
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '')
  const client = CLIENTS.find(({ name, title }) => [name, letters(title)].includes(letters(given)))
  if (client) return client
  const hint = `There are: ${CLIENTS.map(({ name }) => name).join(', ')}. Any other can run "swarmdeck mcp" on stdio.`
  throw new Failure('unknown_client', `There is no set-up for the client ${JSON.stringify(given)}.`, { hint })
}

/** How a client starts the stdio relay, so that each of its windows is an agent. With `forHooks`, also its hooks. */
export function setupOf(
  client: Client,
  relay: Relay,
  forHooks?: { hookProgram: Relay; stateDir: string },
): ClientSetup {
  const args = [...relay.args, ...(client.toolsets ? ['--toolsets', client.toolsets] : [])]
  const { command, ...setup } = client.setup({ ...relay, args })
  // The quoting is that of a POSIX shell.
  const line = process.platform === 'win32' ? undefined : command && commandLine(command)
  const access = forHooks && hookAccess(forHooks.hookProgram, client.name, hookAddressesIn(forHooks.stateDir))
  const hooks = access && client.hookSetup?.(access)
  return { client: client.name, title: client.title, ...setup, command: line, hooks }
}
