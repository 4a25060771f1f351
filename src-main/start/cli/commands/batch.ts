import type { Command } from 'commander'
import { Failure } from '@shared/failure'
import { type InterruptedBatch, recoveryCommand, type Rollback } from '@shared/repos'
import { operatorAction } from '../operate'

function describeFailed({ project, error }: Rollback['failed'][number]): string {
  return `${project} was not put back: ${error}`
}

function describeBatch({ call, agent, command, projects, failed }: InterruptedBatch): string {
  const heading = `${call}  ${agent} ran ${JSON.stringify(command)}, and reached ${projects.join(', ')}`
  return [heading, ...failed.map(describeFailed)].join('\n  ')
}

function describeRestored(restored: Rollback['restored'][number]): string {
  const command = recoveryCommand(restored)
  return `${restored.project} was put back.${command ? `\n  To bring the batch's work back, run there: ${command}` : ''}`
}

export function addBatch(program: Command): void {
  const batch = program
    .command('batch')
    .description('deal with atomic batches that a crash cut short, or whose rollback failed')
  batch
    .command('list')
    .description('list them, oldest first')
    .action(
      operatorAction(async ({ operator }) => {
        const batches = await operator.request('batches.interrupted', {})
        return { json: batches, text: batches.map(describeBatch).join('\n') || 'No batch was cut short.' }
      }),
    )
  batch
    .command('rollback <call>')
    .description('put back the projects that one reached, keeping what is taken away')
    .option('--force', 'also take away commits and edits that came after the batch, but never a land')
    .action(
      operatorAction(async ({ operator }, call: string, { force }: { force?: boolean }) => {
        const rollback = await operator.request('batches.rollBack', { call, force })
        const failed = rollback.failed.map(describeFailed)
        const text = [...failed, ...rollback.restored.map(describeRestored)].join('\n')
        if (failed.length > 0) throw new Failure('rollback_failed', text)
        return { json: rollback, text }
      }),
    )
  batch
    .command('keep <call>')
    .description('leave its projects as they are, and forget it')
    .action(
      operatorAction(async ({ operator }, call: string) => ({
        json: await operator.request('batches.keep', { call }),
        text: 'Its projects stay as they are.',
      })),
    )
}
