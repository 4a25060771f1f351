import type { Command } from 'commander'
import type { ChangesetView } from '@shared/changesets'
import { changesetOutput } from '../changeset-output'
import { examples, LIMIT_HELP, rowsWanted, wholeNumber } from '../invocation'
import { asOperator, waitingFor } from '../operate'
import { ago, table } from '../terminal-text'

function rowOf(view: ChangesetView): string[] {
  const status = view.waiting_for ? `waiting for ${view.waiting_for}` : view.status
  const [subject = ''] = view.message.split('\n')
  return [
    view.changeset,
    ago(view.created_at),
    view.agent,
    status,
    view.target_ref,
    String(view.files_changed.length),
    subject,
  ]
}

function list(_: unknown, command: Command): Promise<void> {
  return asOperator(command, async ({ operator }) => {
    const limit = rowsWanted(command)
    const views = await operator.request('changesets.list', { limit })
    const headings = ['changeset', 'sent', 'agent', 'status', 'target', 'files', 'message']
    const more = views.length === limit ? `\nThe newest ${limit}; --limit shows more.` : ''
    return { json: views, text: table(headings, views.map(rowOf), 'No changesets yet.') + more }
  })
}

function land(changeset: string, { reason }: { reason?: string }, command: Command): Promise<void> {
  return asOperator(command, async ({ operator }) =>
    changesetOutput(
      await waitingFor('the land', operator.request('changesets.force', { changeset, reason })),
      'landed',
    ),
  )
}

function discard(changeset: string, { reason }: { reason?: string }, command: Command): Promise<void> {
  return asOperator(command, async ({ operator }) =>
    changesetOutput(await operator.request('changesets.discard', { changeset, reason }), 'discarded'),
  )
}

export function addChangesets(program: Command): void {
  program
    .command('changesets')
    .description('list changesets, newest first')
    .option('--limit <n>', LIMIT_HELP, wholeNumber(1))
    .action(list)
  const landing = program
    .command('land <changeset>')
    .description('land a changeset that was stopped')
    .requiredOption('--force', 'over the overlaps that stopped it')
    .option('--reason <text>', 'why, for the journal')
    .action(land)
  examples(landing, { 'swarmdeck land CHANGESET --force --reason "bo only reads this file"': 'with a reason' })
  program
    .command('discard <changeset>')
    .description('give up a changeset that has not landed')
    .option('--reason <text>', 'why, for its agent')
    .action(discard)
}
