import type { Command } from 'commander'
import { operatorAction } from '../operate'

function set(paused: boolean, text: string): () => Promise<void> {
  return operatorAction(async ({ operator }) => ({ json: await operator.request('pause.set', { paused }), text }))
}

export function addPause(program: Command): void {
  program
    .command('pause')
    .description('hold every land, and every new call that runs a command or writes')
    .action(set(true, 'Paused. Lands and new commands wait for "swarmdeck resume"; what already runs goes on.'))
  program.command('resume').description('release what the pause holds').action(set(false, 'Resumed.'))
}
