import type { Attention, AttentionKind, Question } from '@shared/attention'
import type { ChangesetView } from '@shared/changesets'
import type { LaunchView } from '@shared/launches'
import type { TaskAction, TaskRow } from '@shared/tasks'
import { Check, Coins, GitMerge, MessageSquare, RefreshCw, Square, Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { changesetActions } from '../../entities/changeset/actions'
import { useOpenChangesets } from '../../entities/changeset/open-changesets'
import { openRevertDialog } from '../../entities/changeset/revert-dialog'
import { useLaunches } from '../../entities/launch/launch-state'
import { dismissAction, goOnActions } from '../../entities/launch/needs'
import { reveal, showView } from '../../entities/navigation'
import { syncNow } from '../../entities/project/freshness'
import { taskActions } from '../../entities/task/actions'
import { AnswerDialog } from '../../entities/task/answer'
import { useTasksInHand } from '../../entities/task/rows'
import type { Action } from '../../ui/actions'
import { openDialog } from '../../ui/dialog'
import { toast, toastError } from '../../ui/toast'
import { TerminalDialog } from './terminal-dialog'

/** Goes to the view that shows the whole of an item. */
export function show({ kind, changeset, task, launch, call, project, session }: Attention): void {
  if (kind === 'red_branch') showView('queue')
  else if ((kind === 'stuck' || kind === 'unheard') && call) reveal('call', call)
  else if (changeset && CHANGESET_KINDS.includes(kind)) reveal('changeset', changeset)
  else if (task) reveal('task', task)
  else if (launch) reveal('terminal', launch)
  else if (session) reveal('session', session)
  else if (project) reveal('project', project)
  else if (call) reveal('call', call)
  else showView('tasks')
}

const CHANGESET_KINDS: AttentionKind[] = [
  'stopped',
  'conflict',
  'failed_checks',
  'land_failed',
  'review',
  'checkout',
  'trust',
]

function command(action: Omit<Action, 'run'>, run: () => Promise<unknown>): Action {
  return { ...action, acts: true, run: () => void run().catch(toastError) }
}

async function cancelCall(id: string): Promise<void> {
  const { status } = await askHost('calls.cancel', { id })
  toast(status === 'cancelled' ? 'The call was cancelled' : 'The call had already ended')
}

function answerAction(dialog: ReactElement): Action {
  return { title: 'Answer', icon: MessageSquare, keys: 'a', acts: true, run: () => openDialog(dialog) }
}

interface Subjects {
  question?: Question
  task?: TaskRow
  changeset?: ChangesetView
  launch?: LaunchView
}

function actionsFor(item: Attention, { question, task, changeset, launch }: Subjects): Action[] {
  const ofTask = (...wanted: TaskAction[]): Action[] =>
    task ? taskActions({ ...task, actions: task.actions.filter((action) => wanted.includes(action)) }) : []
  const { kind, call, project, changeset: culprit } = item
  if (CHANGESET_KINDS.includes(kind)) {
    const resolve = kind === 'conflict' ? [{ title: 'Resolve', icon: GitMerge, run: () => show(item) }] : []
    const hasGone = (launch?.state ?? 'exited') === 'exited'
    return [...resolve, ...(hasGone ? ofTask('continue') : []), ...(changeset ? changesetActions(changeset) : [])]
  }
  switch (kind) {
    case 'question':
      return question ? [answerAction(<AnswerDialog {...question} />)] : []
    case 'input':
      return launch?.has_screen ? [answerAction(<TerminalDialog item={item} />)] : ofTask('land', 'continue', 'cancel')
    case 'budget':
    case 'day_budget': {
      const extend = (): Promise<unknown> =>
        askHost('budgets.extend', { task: kind === 'budget' ? item.task : undefined })
      return [command({ title: 'Allow as much again', icon: Coins, keys: 'y' }, extend), ...ofTask('land', 'cancel')]
    }
    case 'blocked':
      return ofTask('start', 'cancel')
    case 'red_branch':
      return culprit
        ? [{ title: 'Revert', icon: Undo2, keys: 'u', acts: true, run: () => openRevertDialog({ changeset: culprit }) }]
        : []
    case 'remote':
      return [command({ title: 'Sync now', icon: RefreshCw }, () => syncNow(project))]
    case 'stuck':
      return call ? [command({ title: 'Cancel', icon: Square, keys: 'x' }, () => cancelCall(call))] : []
    case 'api_error':
    case 'usage_limit':
    case 'stalled':
    case 'wake_limit':
    case 'resume':
      if (!launch) return ofTask('land', 'continue', 'cancel')
      return [
        ...goOnActions(launch).map((action, index) => (index === 0 ? { ...action, keys: 'c' } : action)),
        ...(kind === 'stalled' || kind === 'resume' ? ofTask('land') : []),
        ...(launch.state === 'exited' && !task ? [{ ...dismissAction(launch), keys: 'd' }] : ofTask('cancel')),
      ]
    default:
      return item.dismissible ? ofTask('land', 'continue') : ofTask('land', 'continue', 'cancel', 'dismiss')
  }
}

// A crash interrupts many calls at once.
const MANY = 3

/** Gives the actions that settle one of `items`. */
export function useSettling(items: readonly Attention[]): (item: Attention) => Action[] {
  const tasks = useTasksInHand().data
  const changesets = useOpenChangesets().data
  const launches = useLaunches().data?.launches
  const questions = useHostQuery('questions.list', {}).data
  const dismiss = (title: string, keys: string, which: readonly Attention[]): Action =>
    command({ title, keys, icon: Check }, () => askHost('attention.dismiss', { keys: which.map(({ key }) => key) }))
  return (item) => {
    const task = tasks?.find((each) => each.task === item.task)
    const actions = actionsFor(item, {
      task,
      question: questions?.find((each) => each.question === item.question),
      changeset: changesets?.find((each) => each.changeset === item.changeset),
      launch: launches?.find((each) => each.launch === (item.launch ?? task?.launch)),
    })
    if (!item.dismissible) return actions
    const alike = items.filter(({ kind, dismissible }) => dismissible && kind === item.kind)
    const all = item.kind === 'unheard' && alike.length > MANY ? [dismiss('Dismiss all', 'shift+d', alike)] : []
    return [...actions, ...all, dismiss(item.kind === 'question' ? 'Let it decide' : 'Dismiss', 'd', [item])]
  }
}
