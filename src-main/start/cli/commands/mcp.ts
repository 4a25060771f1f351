import type { Command } from 'commander'
import { TOOLSETS, type Toolset } from '@shared/calls'
import { Failure } from '@shared/failure'
import { stopOnSignals } from '../../signals'
import { STARTED_BY_HOST } from '../../../base/process/spawn'
import { examples, toolsetList, workspaceOf } from '../invocation'
import { type AddressBook, EnrolledAddress, fixedAddress } from '../relay/address'
import { Relay } from '../relay/relay'
import { Upstream } from '../relay/upstream'

interface McpOptions {
  agent?: string
  toolsets?: Toolset[]
  lenient?: boolean
}

async function addressBook(agent: string | undefined, command: Command): Promise<AddressBook> {
  const { SWARMDECK_URL: url, SWARMDECK_TOKEN: token } = process.env
  if (url && token) return fixedAddress({ url, token })
  if (agent !== undefined && process.env[STARTED_BY_HOST]) {
    const hint = 'Leave out --agent, to connect as a new agent.'
    throw new Failure('operator_only', 'A program that an agent or a tool started cannot choose its name.', { hint })
  }
  const enrolled = new EnrolledAddress(workspaceOf(command), agent)
  await enrolled.prepare()
  return enrolled
}

async function relay({ agent, toolsets, lenient = false }: McpOptions, command: Command): Promise<void> {
  const upstream = new Upstream(await addressBook(agent, command), { toolsets, lenient, cwd: process.cwd() })
  const relay = new Relay(upstream, process.stdout)
  const stopped = new Promise<void>((resolve) => {
    stopOnSignals(resolve)
    process.stdout.on('error', () => resolve())
  })
  await Promise.race([relay.run(process.stdin), stopped])
  process.stdin.destroy()
  await relay.close()
}

export function addMcp(program: Command): void {
  const mcp = program
    .command('mcp')
    .description('speak MCP on stdio, relayed to the host; starts a host if none runs')
    .option('--agent <name>', 'act as this agent (default: each process is a new one)')
    .option('--toolsets <a,b>', `offer only these of ${TOOLSETS.join(', ')}`, toolsetList)
    .option('--lenient', 'accept an argument that is sent as a string holding its JSON')
    .action(relay)
  examples(mcp, {
    'swarmdeck mcp --workspace ~/shop': "the command for an MCP client's settings",
    'swarmdeck mcp --agent ada --toolsets swarm,history': 'always the same agent, with fewer tools',
  })
}
