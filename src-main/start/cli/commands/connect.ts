import type { Command } from 'commander'
import type { ClientSetup } from '@shared/launches'
import { relayCommand } from '../../../host/installation'
import { examples, print, workspaceOf } from '../invocation'
import { requireWorkspace } from '../operate'

function inWords({ title, file, config, command, note }: ClientSetup): string {
  const where = file.startsWith('~') ? file : `${file} in the workspace`
  return [
    ...(command ? [`To connect ${title}, run this in the workspace:`, `  ${command}`] : []),
    command ? `Or add this to ${where}:` : `To connect ${title}, add this to ${where}:`,
    config.trimEnd(),
    ...(note ? [note] : []),
    'Each of its windows becomes an agent of its own. It needs no token, and starts the host if none runs.',
  ].join('\n\n')
}

export function addConnect(program: Command): void {
  const connect = program
    .command('connect')
    .description('print the set-up for an MCP client')
    .argument('<client>', 'claude, codex, gemini, opencode, cursor or vscode')
    .action(async (name: string, _: unknown, command: Command) => {
      const { clientNamed, setupOf } = await import('../../../supervision/launching/setups')
      const client = clientNamed(name)
      const root = workspaceOf(command)
      requireWorkspace(root)
      const setup = setupOf(client, relayCommand(root))
      print(command, { json: setup, text: inWords(setup) })
    })
  examples(connect, { 'swarmdeck connect claude': 'prints the set-up, and changes nothing' })
}
