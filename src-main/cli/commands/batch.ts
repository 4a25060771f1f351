import type { Command } from 'commander'
import { Failure } from '@shared/failure'
import type { InterruptedBatch, Rollback } from '@shared/repos'
import { asOperator } from '../operate'

function describeBatch({ call, agent, command, projects }: InterruptedBatch): string {
  return `${call}  ${agent} ran ${JSON.stringify(command)}, and reached ${projects.join(', ')}`
}

function describeRestored({ project, stash, replaced_commits: commits }: Rollback['restored'][number]): string {
  const files = stash ? `\n  files: git stash apply ${stash}` : ''
  return `${project} was put back.${files}${commits.length > 0 ? `\n  commits: ${commits.join(' ')}` : ''}`
}

export function addBatch(program: Command): void {
  const batch = program.command('batch').description('deal with atomic batches that a crash cut short')
  batch
    .command('list')
    .description('list them, oldest first')
    .action((_: unknown, command: Command) =>
      asOperator(command, async ({ operator }) => {
        const batches = await operator.request('batches.interrupted', {})
        return { json: batches, text: batches.map(describeBatch).join('\n') || 'No batch was cut short.' }
      }),
    )
  batch
    .command('rollback <call>')
    .description('put back the projects that one reached, keeping what is taken away')
    .action((call: string, _: unknown, command: Command) =>
      asOperator(command, async ({ operator }) => {
        const rollback = await operator.request('batches.rollBack', { call })
        const failed = rollback.failed.map(({ project, error }) => `${project} was not put back: ${error}`)
        const text = [...failed, ...rollback.restored.map(describeRestored)].join('\n')
        if (failed.length > 0) throw new Failure('rollback_failed', text)
        return { json: rollback, text }
      }),
    )
  batch
    .command('keep <call>')
    .description('leave its projects as they are, and forget it')
    .action((call: string, _: unknown, command: Command) =>
      asOperator(command, async ({ operator }) => ({
        json: await operator.request('batches.keep', { call }),
        text: 'Its projects stay as they are.',
      })),
    )
}
