import type { Command } from 'commander'
import type { Patch } from '@shared/api/swarm'
import { codeOf, Failure } from '@shared/failure'
import { type Operating, operatorAction } from '../operate'
import { say } from '../invocation'

async function patchOf({ operator }: Operating, id: string): Promise<Patch> {
  // A task key may look like any id, so each kind is asked in turn.
  const kinds: [unknown: string, read: () => Promise<Patch>][] = [
    ['unknown_task', () => operator.request('tasks.diff', { task: id })],
    ['unknown_session', () => operator.request('sessions.diff', { session: id })],
    ['unknown_changeset', () => operator.request('changesets.diff', { changeset: id })],
  ]
  for (const [unknown, read] of kinds) {
    try {
      return await read()
    } catch (error) {
      if (codeOf(error) !== unknown) throw error
    }
  }
  throw new Failure('unknown_id', `There is no task, session or changeset ${JSON.stringify(id)}.`)
}

export function addDiff(program: Command): void {
  program
    .command('diff')
    .description('show the changes of a task, a session or a changeset')
    .argument('<id>', 'its id, or a task key')
    .action(
      operatorAction(async (operating, id: string) => {
        const patch = await patchOf(operating, id)
        if (patch.truncated) say('The diff is too long, and is cut short.')
        return { json: patch, text: patch.diff.replace(/\n$/, '') || 'No changes.' }
      }),
    )
}
