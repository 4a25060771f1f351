import type { Command } from 'commander'
import type { OperatorClient } from '@shared/api/client'
import type { Output } from '../invocation'
import { asOperator } from '../operate'

async function trustSettings(operator: OperatorClient): Promise<Output> {
  const state = await operator.request('settings.trust', {})
  if (state.text === undefined) return { json: state, text: `There is no ${state.file}, so the defaults apply.` }
  const lines = state.text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `  ${line}`)
  return { json: state, text: `This version of ${state.file} now applies:\n\n${lines.join('\n')}` }
}

export function addTrust(program: Command): void {
  program
    .command('trust')
    .description('trust swarmdeck.yaml as it is now')
    .action((_: unknown, command: Command) => asOperator(command, ({ operator }) => trustSettings(operator)))
}
