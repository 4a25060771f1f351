import path from 'node:path'
import type { Command } from 'commander'
import type { ClientSetup } from '@shared/launches'
import { stateDirOf } from '../../../base/workspace/state-folder'
import { hookCommand, relayCommand } from '../../../host/installation'
import { examples, print, workspaceOf } from '../invocation'
import { requireWorkspace } from '../operate'

function placeOf(file: string): string {
  return file.startsWith('~') || path.isAbsolute(file) ? file : `${file} in the workspace`
}

function hooksInWords({ title, hooks }: ClientSetup): string[] {
  if (!hooks)
    return [`Swarmdeck has no hooks for ${title}. It hears of other work when it calls a tool of Swarmdeck's.`]
  const lead = `So that it hears of other work when it uses its own tools, add this to ${placeOf(hooks.file)}:`
  return [lead, hooks.config.trimEnd(), ...(hooks.note ? [hooks.note] : [])]
}

function inWords(setup: ClientSetup, withHooks: boolean): string {
  const { title, file, config, command, note } = setup
  const where = placeOf(file)
  return [
    ...(command ? [`To connect ${title}, run this in the workspace:`, `  ${command}`] : []),
    command ? `Or add this to ${where}:` : `To connect ${title}, add this to ${where}:`,
    config.trimEnd(),
    ...(note ? [note] : []),
    'Each of its windows becomes an agent of its own. It needs no token, and starts the host if none runs.',
    ...(withHooks ? hooksInWords(setup) : []),
  ].join('\n\n')
}

export function addConnect(program: Command): void {
  const connect = program
    .command('connect')
    .description('print the set-up for an MCP client')
    .argument('<client>', 'claude, codex, gemini, opencode, cursor or vscode')
    .option('--hooks', 'also print the hooks by which it hears of other work when it uses its own tools')
    .action(async (name: string, { hooks = false }: { hooks?: boolean }, command: Command) => {
      const { clientNamed, setupOf } = await import('../../../supervision/launching/setups')
      const client = clientNamed(name)
      const root = workspaceOf(command)
      requireWorkspace(root)
      const forHooks = hooks ? { hookProgram: hookCommand(), stateDir: stateDirOf(root) } : undefined
      const setup = setupOf(client, relayCommand(root), forHooks)
      print(command, { json: setup, text: inWords(setup, hooks) })
    })
  examples(connect, { 'swarmdeck connect claude': 'prints the set-up, and changes nothing' })
}
