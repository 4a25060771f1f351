import type { Command } from 'commander'
import type { OutputOf } from '@shared/api'
import type { Attention, AttentionKind } from '@shared/attention'
import { taskStatusSchema } from '@shared/tasks'
import { operatorAction } from '../operate'
import { costText } from '../task-output'
import { ago, oneLine } from '../terminal-text'

const MAX_LISTED = 50
const MAX_LINE_LENGTH = 400

/** The commands that settle an item, without the leading "swarmdeck". */
function waysOut({ kind, task, question, changeset, call }: Attention): string[] {
  const onTask = (...verbs: string[]): string[] => (task ? verbs.map((verb) => `task ${verb} ${task}`) : [])
  const ways: Partial<Record<AttentionKind, string[]>> = {
    question: [`task answer ${question} TEXT`],
    budget: [`extend ${task}`, ...onTask('cancel')],
    day_budget: ['extend'],
    red_branch: changeset ? [`revert ${changeset}`] : [],
    stopped: [`land ${changeset} --force`, `discard ${changeset}`],
    review: [`diff ${changeset}`],
    trust: ['trust'],
    unlanded: onTask('land', 'continue', 'cancel'),
    blocked: onTask('start', 'cancel'),
    proposed: onTask('start', 'cancel'),
    stuck: [`cancel ${call}`],
    permission: [],
    input: [],
    checkout: [],
    setup_failed: [],
  }
  return ways[kind] ?? onTask('continue', 'cancel')
}

function linesOf(item: Attention): string[] {
  const { kind, title, text, detail, at } = item
  const ways = waysOut(item).map((way) => `swarmdeck ${way}`)
  const more = [text, detail ?? '', ways.join(' | ')].filter(Boolean)
  return [
    `  ${kind.replace('_', ' ')}: ${oneLine(title)} (${ago(at)})`,
    ...more.map((line) => `      ${oneLine(line, MAX_LINE_LENGTH)}`),
  ]
}

function statusText({ needs_you, counts, usage }: OutputOf<'attention.status'>): string {
  const tasks = taskStatusSchema.options
    .filter((status) => counts[status])
    .map((status) => `${counts[status]} ${status.replace('_', ' ')}`)
  return [
    needs_you.length === 0 ? 'Nothing needs you.' : `Needs you (${needs_you.length}):`,
    ...needs_you.slice(0, MAX_LISTED).flatMap(linesOf),
    ...(needs_you.length > MAX_LISTED ? [`  And ${needs_you.length - MAX_LISTED} more, which --json lists.`] : []),
    '',
    tasks.length === 0 ? 'There are no tasks yet.' : `Tasks: ${tasks.join(', ')}.`,
    ...(usage.input_tokens > 0 || usage.usd ? [`Agents have used ${costText(usage)} in all.`] : []),
  ].join('\n')
}

export function addStatus(program: Command): void {
  program
    .command('status')
    .description('show what needs you, and then what is going on')
    .action(
      operatorAction(async ({ operator }) => {
        const status = await operator.request('attention.status', {})
        return { json: status, text: statusText(status) }
      }),
    )

  program
    .command('extend')
    .description("grant a task its budget once more, or with no task the day's")
    .argument('[task]')
    .action(
      operatorAction(async ({ operator }, task: string | undefined) => {
        await operator.request('budgets.extend', { task })
        return { json: { extended: task ?? 'day' }, text: 'The budget is granted once more.' }
      }),
    )
}
