import type { Command } from 'commander'
import type { ChangesetView } from '@shared/changesets'
import { examples, LIMIT_HELP, type Output, rowsWanted, wholeNumber } from '../invocation'
import { type Operating, operatorAction, waitingFor } from '../operate'
import { changesetOutput } from '../changeset-output'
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

async function list({ operator, command }: Operating): Promise<Output> {
  const limit = rowsWanted(command)
  const views = await operator.request('changesets.list', { limit })
  const headings = ['changeset', 'sent', 'agent', 'status', 'target', 'files', 'message']
  const more = views.length === limit ? `\nThe newest ${limit}; --limit shows more.` : ''
  return { json: views, text: table(headings, views.map(rowOf), 'No changesets yet.') + more }
}

async function land({ operator }: Operating, changeset: string, { reason }: { reason?: string }): Promise<Output> {
  return changesetOutput(
    await waitingFor('the land', operator.request('changesets.force', { changeset, reason })),
    'landed',
  )
}

async function discard({ operator }: Operating, changeset: string, { reason }: { reason?: string }): Promise<Output> {
  return changesetOutput(await operator.request('changesets.discard', { changeset, reason }), 'discarded')
}

export function addChangesets(program: Command): void {
  program
    .command('changesets')
    .description('list changesets, newest first')
    .option('--limit <n>', LIMIT_HELP, wholeNumber(1))
    .action(operatorAction(list))
  const landing = program
    .command('land <changeset>')
    .description('land a changeset that was stopped')
    .requiredOption('--force', 'over the overlaps that stopped it')
    .option('--reason <text>', 'why, for the journal')
    .action(operatorAction(land))
  examples(landing, { 'swarmdeck land CHANGESET --force --reason "bo only reads this file"': 'with a reason' })
  program
    .command('discard <changeset>')
    .description('give up a changeset that has not landed')
    .option('--reason <text>', 'why, for its agent')
    .action(operatorAction(discard))
}

async function approve({ operator }: Operating, changeset: string, { comment }: { comment?: string }): Promise<Output> {
  const approving = operator.request('changesets.review', { changeset, verdict: 'approve', comment })
  return changesetOutput(await waitingFor('the land', approving), 'landed')
}

async function reject(
  { operator }: Operating,
  changeset: string,
  { reason: comment }: { reason?: string },
): Promise<Output> {
  return changesetOutput(
    await operator.request('changesets.review', { changeset, verdict: 'reject', comment }),
    'rejected',
  )
}

export function addReview(program: Command): void {
  program
    .command('approve <changeset>')
    .description('approve a changeset that waits for review')
    .option('--comment <text>', 'for its agent')
    .action(operatorAction(approve))
  const rejecting = program
    .command('reject <changeset>')
    .description('refuse a changeset that has not landed')
    .option('--reason <text>', 'why, for its agent')
    .action(operatorAction(reject))
  examples(rejecting, { 'swarmdeck reject CHANGESET --reason "Keep the old name"': 'and tell its agent why' })
}
