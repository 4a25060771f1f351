import { type Command, InvalidArgumentError, Option } from 'commander'
import { Failure } from '@shared/failure'
import { type MergeMethod, mergeMethodSchema } from '@shared/pull-requests'
import { tasksInList } from '@shared/task-list'
import { MAX_TASKS_PER_ADD, type TaskRow } from '@shared/tasks'
import { decodeText, readUserFile } from '../../../base/workspace/text'
import { changesetOutput } from '../changeset-output'
import { examples, LIMIT_HELP, type Output, rowsWanted, say, wholeNumber } from '../invocation'
import { asOperator, type Operating, operatorAction, waitingFor } from '../operate'
import { standingText, storyText, taskTable } from '../task-output'
import { oneLine } from '../terminal-text'

const TASK_HELP = 'its id or task key'
const UNIT_MS = new Map([
  ['s', 1000],
  ['m', 60_000],
  ['h', 3_600_000],
  ['d', 86_400_000],
  ['w', 604_800_000],
])

interface AddOptions {
  launcher: string
  file?: string
  issue?: number
  key?: string
  after?: string[]
  model?: string
  project?: string[]
  unattended?: boolean
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value]

function timeAgo(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z])$/.exec(text) ?? []
  const unitMs = UNIT_MS.get(unit)
  if (unitMs === undefined) throw new InvalidArgumentError('Give a number and s, m, h, d or w, such as 12h.')
  return Date.now() - Number(amount) * unitMs
}

function tasksInFile(file: string): string[] {
  const bytes = readUserFile(file)
  if (!bytes) throw new Failure('not_found', `There is no file ${file}.`)
  const texts = tasksInList(decodeText(bytes))
  if (texts.length === 0)
    throw new Failure('no_tasks', `${file} lists no task.`, {
      hint: 'Begin each task with "- ", on a line of its own.',
    })
  if (texts.length > MAX_TASKS_PER_ADD)
    throw new Failure(
      'too_large',
      `${file} lists ${texts.length} tasks, and ${MAX_TASKS_PER_ADD} can be added at once.`,
    )
  return texts
}

function sayIfNoHost({ brief }: Operating): void {
  if (brief) say('No host is running, so no agent starts yet. Open the window, or run "swarmdeck serve".')
}

function add(text: string | undefined, options: AddOptions, command: Command): Promise<void> {
  const { launcher, file, issue, key: task_key, after, model, project: projects, unattended } = options
  if ([text, file, issue].filter((source) => source !== undefined).length !== 1)
    command.error('error: give either the text of a task, --file or --issue')
  const texts = file === undefined ? [text ?? ''] : tasksInFile(file)
  if (task_key !== undefined && texts.length > 1) command.error('error: --key names one task, and the file has several')
  return asOperator(command, async (operating) => {
    const read =
      issue === undefined
        ? undefined
        : await operating.operator.request('tasks.from_issue', { number: issue, project: projects?.[0] })
    const how = { launcher, task_key: task_key ?? read?.task_key, after, model, projects, unattended }
    const tasks = texts.map((task) => ({ task, ...read, ...how }))
    const added = await operating.operator.request('tasks.add', { tasks })
    const ids = new Set(added.map(({ task }) => task))
    const rows = (await operating.operator.request('tasks.list', {})).filter(({ task }) => ids.has(task))
    sayIfNoHost(operating)
    return { json: added, text: taskTable(rows.toReversed()) }
  })
}

async function list({ operator, command }: Operating, { since }: { since?: number }): Promise<Output> {
  const limit = rowsWanted(command)
  const rows = await operator.request('tasks.list', { since, limit })
  const more = rows.length === limit ? `\nThe newest ${limit}; --limit shows more.` : ''
  return { json: rows, text: taskTable(rows) + more }
}

async function show({ operator }: Operating, task: string): Promise<Output> {
  const story = await operator.request('tasks.show', { task })
  const questions = await operator.request('questions.list', { task: story.task })
  return { json: { ...story, questions }, text: storyText(story, questions) }
}

async function answer(operating: Operating, id: string, text: string): Promise<Output> {
  const answered = await operating.operator.request('questions.answer', { id, text })
  sayIfNoHost(operating)
  const reader = answered.kept ? 'Its agent has gone, so the next agent on the task' : 'The agent'
  return { json: answered, text: `Answered “${oneLine(answered.text)}”. ${reader} gets your answer.` }
}

function standing(row: TaskRow): Output {
  return { json: row, text: standingText(row) }
}

async function start(operating: Operating, task: string, { launcher }: { launcher?: string }): Promise<Output> {
  await operating.operator.request('tasks.start', { tasks: [task], launcher })
  sayIfNoHost(operating)
  return standing(await operating.operator.request('tasks.show', { task }))
}

async function goOn(
  operating: Operating,
  task: string,
  wish: { launcher?: string; message?: string },
): Promise<Output> {
  const row = await operating.operator.request('tasks.continue', { task, ...wish })
  sayIfNoHost(operating)
  return standing(row)
}

async function land(
  { operator }: Operating,
  task: string,
  wish: { message?: string; force?: boolean },
): Promise<Output> {
  const view = await waitingFor('the land', operator.request('tasks.land', { task, ...wish }))
  const output = changesetOutput(view, 'landed')
  return view.status === 'stopped'
    ? { ...output, text: `${output.text}\nAdd --force to land it all the same.` }
    : output
}

async function merge(
  { operator }: Operating,
  task: string,
  wish: { method: MergeMethod; project?: string },
): Promise<Output> {
  return standing(await waitingFor('the forge', operator.request('tasks.merge', { task, ...wish })))
}

async function cancel({ operator }: Operating, name: string): Promise<Output> {
  // Once it is cancelled, its key may name another task.
  const { task } = await operator.request('tasks.show', { task: name })
  await waitingFor('its agent to end', operator.request('tasks.cancel', { tasks: [task] }))
  return standing(await operator.request('tasks.show', { task }))
}

async function dismiss({ operator }: Operating, name: string): Promise<Output> {
  const { task } = await operator.request('tasks.show', { task: name })
  await operator.request('tasks.dismiss', { tasks: [task] })
  return standing(await operator.request('tasks.show', { task }))
}

export function addTask(program: Command): void {
  const task = program.command('task').description('queue tasks for agents, and see what became of them')
  const about = (name: string, description: string): Command =>
    task.command(name).description(description).argument('<task>', TASK_HELP)

  const adding = task
    .command('add')
    .description('queue a task, or a list of them')
    .argument('[text]', 'what is to be done; the first line is the title')
    .requiredOption('--launcher <name>', 'claude, codex, gemini, opencode, or a launcher of swarmdeck.yaml')
    .option('--file <file>', 'a Markdown list, with a task for each item')
    .option('--issue <number>', "an issue on the forge, which the task's pull request closes", wholeNumber(1))
    .option('--key <key>', 'a ticket id, by which you can name the task')
    .option('--after <task>', 'start only once this task has landed; may be repeated', repeated)
    .option('--model <name>', "the model, as its program names it (default: the program's own)")
    .option('--project <name>', 'a project that its worktree holds; may be repeated (default: all)', repeated)
    .option('--unattended', 'its agent works without asking, and exits when it is done')
    .action(add)
  examples(adding, {
    'swarmdeck task add "Round the totals" --launcher claude --key BILL-42': 'one task',
    'swarmdeck task add --file tonight.md --launcher codex --after BILL-42': 'a list, once that one has landed',
  })
  task
    .command('list')
    .description('list tasks, newest first')
    .option('--since <time>', 'leave out what was settled longer ago than this, such as 12h', timeAgo)
    .option('--limit <n>', LIMIT_HELP, wholeNumber(1))
    .action(operatorAction(list))
  about('show', "tell a task's whole story").action(operatorAction(show))
  about('start', 'start a proposed task, or a blocked one without waiting')
    .option('--launcher <name>', 'for a task that names none')
    .action(operatorAction(start))
  about('continue', "start an agent on a task's saved work")
    .option('--launcher <name>', 'default: the one that it had')
    .option('--message <text>', 'ends the prompt')
    .action(operatorAction(goOn))
  about('land', "land a task's work as it is now, through the same stops, gates and review")
    .option('--message <text>', "the commit's message (default: the task's title)")
    .option('--force', 'over the overlaps that stop it')
    .action(operatorAction(land))
  about('answer', "answer a task's oldest open question, or name a question by its id")
    .argument('<text>')
    .action(operatorAction(answer))
  about('merge', "merge a task's pull request on the forge")
    .addOption(new Option('--method <method>', 'how to merge').choices(mergeMethodSchema.options).default('squash'))
    .option('--project <name>', 'if it has pull requests in several')
    .action(operatorAction(merge))
  about('dismiss', 'acknowledge a failed task, or do without the rest of one that has landed in part').action(
    operatorAction(dismiss),
  )
  about('cancel', 'give a task up: its agent is stopped, and its edits are saved').action(operatorAction(cancel))
}
