import type { Attention, AttentionKind, Question } from '@shared/attention'
import type { ChangesetView } from '@shared/changesets'
import type { LaunchView } from '@shared/launches'
import { changesetSentence, keyedTitle, needSentence, permissionSentence } from '@shared/sentences'
import type { Need, Permission } from '@shared/steering'
import { needsOperator, type TaskRow } from '@shared/tasks'
import { titleOf } from '../../coordination/sessions/session'
import type { Account } from './budget-accounts'

/** All that agents' work may need the operator for. */
export interface WorkFacts {
  /** Those that are proposed, need the operator, or are stuck right behind a task that changed nothing. */
  tasks: readonly TaskRow[]
  /** By its own id, or that of one of its sessions or launches. */
  taskOf: (id: string | undefined) => TaskRow | undefined
  permissions: readonly (Permission & { session?: string })[]
  questions: readonly Question[]
  accounts: readonly Account[]
  launches: readonly LaunchView[]
  /** The open ones, other than those whose work has gone on in a later session. */
  changesets: readonly ChangesetView[]
}

const OF_NEED: Partial<Record<Need, AttentionKind>> = {
  question: 'input',
  api_error: 'api_error',
  usage_limit: 'usage_limit',
  unlanded: 'stalled',
  wake_limit: 'wake_limit',
  resume: 'resume',
}
const OF_SETBACK: Partial<Record<ChangesetView['status'], AttentionKind>> = {
  stopped: 'stopped',
  conflict: 'conflict',
  failed_checks: 'failed_checks',
  failed: 'land_failed',
}

export function about(task: TaskRow | undefined, title: string): Pick<Attention, 'task' | 'title'> {
  return { task: task?.task, title: task ? keyedTitle(task) : title }
}

function requestItems({ permissions, questions, accounts, taskOf }: WorkFacts): Attention[] {
  const asking = permissions.map((request): Attention => {
    const { permission, agent, launch, session, command, summary, asked_at: at } = request
    const words = { text: permissionSentence(request), detail: command ?? summary }
    const subject = about(taskOf(launch) ?? taskOf(session), summary)
    return { key: permission, kind: 'permission', ...words, ...subject, at, permission, agent, launch }
  })
  const asked = questions.map(({ question, agent, task, text, asked_at: at }): Attention => {
    const words = { text: `${agent} asks: ${text}`, ...about(taskOf(task), `A question of ${agent}`) }
    return { key: question, kind: 'question', ...words, at, question, agent, dismissible: true }
  })
  const halted = accounts.flatMap(({ id, halt }): Attention[] => {
    const task = taskOf(id)
    if (!halt || !task) return []
    const kind = halt.by === 'day' ? 'day_budget' : 'budget'
    const text = `${task.agent ?? 'Its agent'} was halted, and its work is kept. ${halt.why}`
    return [{ key: `${id} ${kind} ${halt.at}`, kind, text, ...about(task, ''), at: halt.at, agent: task.agent }]
  })
  return [...asking, ...asked, ...halted]
}

function changesetItems({ changesets, launches, taskOf }: WorkFacts): Attention[] {
  const atWork = new Set(launches.filter(({ state }) => state === 'working').map(({ agent }) => agent))
  return changesets.flatMap((view): Attention[] => {
    const { changeset, status, waiting_for: wait, agent, session, updated_at: at } = view
    const task = taskOf(session)
    const awaited = wait === 'review' || wait === 'checkout' || wait === 'trust' ? wait : undefined
    // An agent that is seen to work, or is about to, deals with its own setbacks.
    const isInHand = task
      ? task.status === 'queued' || (atWork.has(agent) && task.status !== 'unlanded')
      : atWork.has(agent)
    const kind = status === 'waiting' ? awaited : isInHand ? undefined : OF_SETBACK[status]
    const isReworked = kind === 'review' && task?.status === 'working' && task.changeset === changeset
    if (!kind || isReworked) return []
    const words = { text: changesetSentence(view), ...about(task, titleOf(view.message)) }
    return [{ key: `${changeset} ${kind}`, kind, ...words, at, changeset, agent, session }]
  })
}

/** An exited program is listed only as the reason why its task needs the operator, and only if there is no other. */
function launchItems({ launches, taskOf }: WorkFacts, listed: ReadonlySet<string | undefined>): Attention[] {
  return launches.flatMap(({ launch, need, state, agent, session, title, evidence, at }): Attention[] => {
    const kind = need && OF_NEED[need]
    if (!need || !kind) return []
    const task = taskOf(launch)
    const isTheReason = task?.launch === launch && needsOperator(task) && !listed.has(task.task) && kind !== 'stalled'
    if (state === 'exited' && !isTheReason) return []
    const words = { text: needSentence(need, agent), detail: need === 'resume' ? undefined : evidence }
    const key = `${launch} ${kind} ${kind === 'input' ? evidence : ''}`
    return [{ key, kind, ...words, ...about(task, title), at, launch, agent, session }]
  })
}

function taskItem(row: TaskRow): Attention {
  const { task, status, why, agent, launch, session, proposed_by, updated_at: at } = row
  const ids = { ...about(row, ''), at, agent, launch, session }
  if (status === 'proposed')
    return { ...ids, key: `${task} proposed`, kind: status, text: `${proposed_by} proposes a task`, agent: proposed_by }
  if (status === 'blocked') return { ...ids, key: `${task} blocked`, kind: status, text: why }
  // A changeset in conflict or in review has an item of its own.
  const isOfForge = row.need === 'conflict' || row.need === 'review'
  const kind = status === 'unlanded' || status === 'failed' ? status : isOfForge ? 'pull_request' : 'input'
  return { ...ids, key: `${task} ${kind} ${launch} ${session}`, kind, text: why }
}

/** Every task that needs the operator has an item. It is the task's own only if nothing says more exactly what waits. */
export function workItems(facts: WorkFacts): Attention[] {
  const tasksOf = (items: readonly Attention[]): Set<string | undefined> => new Set(items.map(({ task }) => task))
  const decisions = [...requestItems(facts), ...changesetItems(facts)]
  const exact = [...decisions, ...launchItems(facts, tasksOf(decisions))]
  const listed = tasksOf(exact)
  const rest = facts.tasks.filter((row) => !listed.has(row.task))
  return [...exact, ...rest.map(taskItem)]
}
