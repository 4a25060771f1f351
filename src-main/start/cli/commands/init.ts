import type { Command } from 'commander'
import { NO_SETTINGS } from '@shared/api/settings'
import { Failure } from '@shared/failure'
import { examples, globalOptions, type Output, print, say } from '../invocation'
import { type Operating, operatorAction } from '../operate'
import { Questions } from '../questions'
import { showTrial } from '../trial-output'

interface Options {
  yes?: boolean
  trial: boolean
}

const NEXT = 'Next: "swarmdeck" opens the window, and "swarmdeck run claude --task TEXT" starts an agent here.'

async function init({ operator, command }: Operating, { yes, trial: wantsTrial }: Options): Promise<Output> {
  const { file, text: existing, error } = await operator.request('settings.state', {})
  if (existing !== undefined || error) {
    throw new Failure('settings_exist', `${file} exists already, and init replaces nothing.`, {
      hint: 'Edit it in the window, or in your editor and then run "swarmdeck trust".',
    })
  }
  const { text, notes, runs_commands } = await operator.request('settings.propose', {})
  const lines = [`Proposed for ${file}:`, '', text.replace(/^(?=.)/gm, '  '), ...notes.map((note) => `${note}\n`)]
  if (!globalOptions(command).json) print(command, { json: undefined, text: lines.join('\n') })
  else if (!yes) say(lines.join('\n'))

  const questions = new Questions()
  const json = { file, text, notes, written: false }
  const declined = { text: 'Nothing was written. "swarmdeck init --yes" asks no question.', failed: true }
  try {
    const tries = wantsTrial && runs_commands
    const plan = tries ? 'Try these commands in a scratch worktree, then write and trust' : 'Write and trust'
    if (!yes && !(await questions.agrees(`${plan} the file?`, true))) return { ...declined, json }
    const trial = tries ? await showTrial(operator, text) : []
    const failed = trial.some(({ status }) => status === 'failed')
    if (failed && !yes && !(await questions.agrees('Write and trust the file all the same?', false)))
      return { ...declined, json: { ...json, trial } }

    await operator.request('settings.save', { text, hash: NO_SETTINGS })
    const targets = await operator.request('targets.list', {})
    const branches = [...new Set(targets.flatMap(({ branch }) => branch ?? []))].join(', ')
    const closing = [
      `${file} is written and trusted. Commit it to share it.`,
      branches &&
        `Lands go to the branch that is checked out when the host starts, now ${branches}. "target" fixes one.`,
      failed
        ? 'The trial FAILED, so lands will be refused too. Mend the cause, or edit the file and run "swarmdeck trust".'
        : NEXT,
    ]
    return { json: { ...json, written: true, trial }, text: closing.filter(Boolean).join('\n') }
  } finally {
    questions.close()
  }
}

export function addInit(program: Command): void {
  const command = program
    .command('init')
    .description('propose a swarmdeck.yaml, try it, and write and trust it')
    .option('--yes', 'ask no question, and write the file even if the trial fails')
    .option('--no-trial', 'do not try the set-up and the gate first')
    .action(operatorAction(init))
  examples(command, { 'swarmdeck init': 'in a repository, or a folder of them' })
  program
    .command('schema')
    .description('print the JSON Schema of swarmdeck.yaml, for an editor')
    .action(async (_: unknown, self: Command) => {
      const { settingsJsonSchema } = await import('../../../base/workspace/settings-json-schema')
      const json = settingsJsonSchema()
      print(self, { json, text: JSON.stringify(json, null, 2) })
    })
}
