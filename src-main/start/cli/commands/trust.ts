import type { Command } from 'commander'
import type { OperatorClient } from '@shared/api/client'
import type { Output } from '../invocation'
import { operatorAction } from '../operate'

async function trustSettings(operator: OperatorClient): Promise<Output> {
  const state = await operator.request('settings.trust', {})
  if (state.text === undefined) return { json: state, text: `There is no ${state.file}, so the defaults apply.` }
  const lines = state.text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `  ${line}`)
  const paragraphs = [`This version of ${state.file} now applies:`, lines.join('\n'), state.warning]
  return { json: state, text: paragraphs.filter(Boolean).join('\n\n') }
}

async function trustServer(operator: OperatorClient, server: string): Promise<Output> {
  const json = await operator.request('mcp_servers.trust', { server })
  return { json, text: `Agents that start from now on are handed this version of ${server}:\n\n${json.definition}` }
}

export function addTrust(program: Command): void {
  program
    .command('trust')
    .description('trust swarmdeck.yaml, or one server of .mcp.json, as it is now')
    .option('--mcp-server <name>', 'trust this server of .mcp.json, and leave swarmdeck.yaml as it is')
    .action(
      operatorAction(({ operator }, { mcpServer }: { mcpServer?: string }) =>
        mcpServer === undefined ? trustSettings(operator) : trustServer(operator, mcpServer),
      ),
    )
}
