import type { Question } from '@shared/attention'
import type { PullRequestView } from '@shared/pull-requests'
import { keyedTitle } from '@shared/sentences'
import type { Usage } from '@shared/steering'
import type { TaskAction, TaskRow, TaskStory } from '@shared/tasks'
import { ago, counted, oneLine, table } from './terminal-text'

const MAX_WHY_LENGTH = 600
const COMMANDS: readonly TaskAction[] = ['start', 'continue', 'land', 'dismiss', 'cancel']

export function costText(usage: Usage | undefined): string {
  if (!usage) return ''
  if (usage.usd !== undefined) return `$${usage.usd.toFixed(2)}`
  return counted(usage.input_tokens + usage.output_tokens, 'token')
}

export function taskTable(rows: readonly TaskRow[]): string {
  const cells = rows.map((row) => [
    row.task,
    row.stuck_behind ? `blocked, stuck behind ${row.stuck_behind}` : row.status,
    ago(row.updated_at),
    row.agent ?? '',
    row.files > 0 ? String(row.files) : '',
    costText(row.usage),
    keyedTitle(row),
  ])
  const headings = ['task', 'status', 'since', 'agent', 'files', 'cost', 'title']
  return table(headings, cells, 'No tasks. Queue one with "swarmdeck task add".')
}

/** A task's title, its status and the reason for that. */
export function standingText(row: TaskRow): string {
  return `${row.task}  ${oneLine(keyedTitle(row), 200)}\n${row.status}: ${oneLine(row.why, MAX_WHY_LENGTH)}`
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [[`${heading}:`, ...lines.map((line) => `  ${line}`)].join('\n')] : []
}

function questionLines({ question, agent, text, answer, closed_at }: Question): string[] {
  const none = closed_at === undefined ? `swarmdeck task answer ${question} TEXT` : 'It got no answer.'
  return [
    `${agent}: ${oneLine(text, Infinity)}`,
    `  ${answer === undefined ? none : `You: ${oneLine(answer, Infinity)}`}`,
  ]
}

function pullRequestLines({
  number,
  branch,
  state,
  url,
  compare_url,
  checks,
  comments,
  error,
}: PullRequestView): string[] {
  return [
    `${number === undefined ? branch : `#${number}`}  ${state}  ${url ?? compare_url ?? ''}`,
    ...checks.map((check) => `  ${check.state}: ${check.name}`),
    ...comments.map(({ author, verdict, text }) => `  ${author}${verdict ? ` (${verdict})` : ''}: ${text}`),
    ...(error ? [`  ${error.message}`] : []),
  ].map((line) => line.replace(/\S[^]*/, (words) => oneLine(words, MAX_WHY_LENGTH)))
}

export function storyText(story: TaskStory, questions: readonly Question[]): string {
  const { task, text, title, after, sessions, changesets, commits, history, usage, actions } = story
  const next = COMMANDS.filter((one) => actions.includes(one)).map((one) => `swarmdeck task ${one} ${task}`)
  if (story.pull_requests.some(({ state, number }) => state === 'open' && number))
    next.unshift(`swarmdeck task merge ${task}`)
  return [
    standingText(story) + (usage ? `\nIt has cost ${costText(usage)}.` : ''),
    ...section('Text', text.trim() === title ? [] : text.trim().split('\n')),
    ...section('Comes after', after),
    ...section('Questions', questions.flatMap(questionLines)),
    ...section(
      'Sessions',
      sessions.map(({ session, agent, state }) => `${session}  ${agent}, ${state}`),
    ),
    ...section(
      'Changesets',
      changesets.map(({ changeset, status, message }) => `${changeset}  ${status}  ${oneLine(message)}`),
    ),
    ...section(
      'Commits',
      commits.map(({ project, commit }) => (project === '.' ? commit : `${commit} in ${project}`)),
    ),
    ...section('Pull requests', story.pull_requests.flatMap(pullRequestLines)),
    ...section('Saved work', story.saved_refs),
    ...section(
      'History',
      history.map(({ at, status, why }) => `${ago(at)}  ${status}: ${oneLine(why, MAX_WHY_LENGTH)}`),
    ),
    ...section('You can', story.files > 0 ? [`swarmdeck diff ${task}`, ...next] : next),
  ].join('\n\n')
}
