import type { Command } from 'commander'
import { changesetOutput } from '../changeset-output'
import { examples } from '../invocation'
import { asOperator, waitingFor } from '../operate'

function approve(changeset: string, { comment }: { comment?: string }, command: Command): Promise<void> {
  return asOperator(command, async ({ operator }) => {
    const approving = operator.request('changesets.review', { changeset, verdict: 'approve', comment })
    return changesetOutput(await waitingFor('the land', approving), 'landed')
  })
}

function reject(changeset: string, { reason: comment }: { reason?: string }, command: Command): Promise<void> {
  return asOperator(command, async ({ operator }) =>
    changesetOutput(await operator.request('changesets.review', { changeset, verdict: 'reject', comment }), 'rejected'),
  )
}

export function addReview(program: Command): void {
  program
    .command('approve <changeset>')
    .description('approve a changeset that waits for review')
    .option('--comment <text>', 'for its agent')
    .action(approve)
  const rejecting = program
    .command('reject <changeset>')
    .description('refuse a changeset that has not landed')
    .option('--reason <text>', 'why, for its agent')
    .action(reject)
  examples(rejecting, { 'swarmdeck reject CHANGESET --reason "Keep the old name"': 'and tell its agent why' })
}
