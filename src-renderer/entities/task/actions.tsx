import type { TaskAction, TaskRow } from '@shared/tasks'
import { Ban, Check, GitMerge, Play } from 'lucide-react'
import { askHost } from '../../api/connection'
import type { Action } from '../../ui/actions'
import { openDialog } from '../../ui/dialog'
import { toastError } from '../../ui/toast'
import { CancelDialog, ContinueDialog, LandDialog, StartDialog } from './dialogs'

const ACTIONS: Record<TaskAction, Omit<Action, 'run'> & { run: (row: TaskRow) => void }> = {
  start: { title: 'Start', icon: Play, keys: 's', run: (row) => openDialog(<StartDialog row={row} />) },
  land: { title: 'Land', icon: GitMerge, keys: 'l', run: (row) => openDialog(<LandDialog row={row} />) },
  continue: { title: 'Continue', icon: Play, keys: 'c', run: (row) => openDialog(<ContinueDialog row={row} />) },
  dismiss: {
    title: 'Dismiss',
    icon: Check,
    keys: 'd',
    run: ({ task }) => void askHost('tasks.dismiss', { tasks: [task] }).catch(toastError),
  },
  cancel: { title: 'Cancel', icon: Ban, keys: 'x', run: (row) => openDialog(<CancelDialog row={row} />) },
}

/** What can be done to a task now: on its screen, in lists, in the palette and by key. */
export function taskActions(row: TaskRow): Action[] {
  const isDue = ['proposed', 'unlanded', 'failed'].includes(row.status)
  // Work that waits for review is landed by its approval.
  const offered = row.actions.filter((name) => name !== 'land' || row.need !== 'review')
  return offered.map((name, index) => ({
    ...ACTIONS[name],
    ...(name === 'dismiss' && row.status === 'unlanded' && { title: 'Leave the rest' }),
    acts: true,
    primary: isDue && index === 0,
    run: () => ACTIONS[name].run(row),
  }))
}
