import type { Command } from 'commander'
import { examples, type Output, print, say, workspaceOf } from '../invocation'
import { refuseUnderAgent } from '../operate'

async function make(root: string, file: string | undefined): Promise<Output> {
  const { backUp } = await import('../backup')
  const made = backUp(root, file)
  return { json: made, text: `The state of ${root} is in ${made.file} (${(made.bytes / 2 ** 20).toFixed(1)} MiB).` }
}

async function restore(root: string, file: string): Promise<Output> {
  const { restoreBackup } = await import('../backup')
  const restored = await restoreBackup(root, file)
  const lines = [
    `The state of ${root} is as it was on ${new Date(restored.made_at).toLocaleString()}. No repository was changed.`,
    restored.replaced && `What it replaced is kept in ${restored.replaced}.`,
    'The workspace is paused. Look at "swarmdeck changesets" and "swarmdeck agent list", then run "swarmdeck resume".',
  ]
  return { json: restored, text: lines.filter(Boolean).join('\n') }
}

export function addBackup(program: Command): void {
  const backup = program
    .command('backup')
    .description("save the workspace's agents, sessions, changesets and journal to one file")
    .argument('[file]', 'a new file, or a folder for it (default: the state folder)')
    .option('--restore <file>', 'put a backup in the place of the present state, while no host runs')
    .action(async (file: string | undefined, options: { restore?: string }, command: Command) => {
      if (file !== undefined && options.restore !== undefined)
        command.error('error: give a file to write or one to restore, not both')
      refuseUnderAgent()
      const root = workspaceOf(command)
      if (process.stderr.isTTY) say('Checking and copying the database…')
      print(command, await (options.restore === undefined ? make(root, file) : restore(root, options.restore)))
    })
  examples(backup, {
    'swarmdeck backup ~/backups': 'also while the host runs',
    'swarmdeck backup --restore FILE': 'after "swarmdeck stop"',
  })
}
