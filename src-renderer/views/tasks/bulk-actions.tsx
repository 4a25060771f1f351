import { MAX_TASKS_PER_ADD, type TaskAction, type TaskRow } from '@shared/tasks'
import { Ban, Play, Square, Trash2 } from 'lucide-react'
import { askHost } from '../../api/connection'
import { useLaunches } from '../../entities/launch/launch-state'
import type { Action } from '../../ui/actions'
import { Confirm, openDialog } from '../../ui/dialog'
import { plural } from '../../ui/format'
import { toastError } from '../../ui/toast'
import { useBoard } from './board'

async function cancel(tasks: string[]): Promise<void> {
  for (let at = 0; at < tasks.length; at += MAX_TASKS_PER_ADD)
    await askHost('tasks.cancel', { tasks: tasks.slice(at, at + MAX_TASKS_PER_ADD) })
}

/** What can be done to the tasks that are marked in the list. */
export function markedActions(marked: TaskRow[]): Action[] {
  const allowing = (action: TaskAction): string[] =>
    marked.filter(({ actions }) => actions.includes(action)).map(({ task }) => task)
  const [startable, cancellable] = [allowing('start'), allowing('cancel')]
  const unmark = (): void => useBoard.setState({ marked: new Set() })
  const start = (
    <Confirm
      title={`Start ${plural(startable.length, 'task')}?`}
      description="A proposed task keeps its order. A blocked task no longer waits, unless it comes after another of these."
      action="Start"
      onConfirm={() => askHost('tasks.start', { tasks: startable }).then(unmark)}
    />
  )
  const giveUp = (
    <Confirm
      danger
      title={`Cancel ${plural(cancellable.length, 'task')}?`}
      description="Their agents are stopped. Edits that have not landed are saved."
      action={`Cancel ${plural(cancellable.length, 'task')}`}
      onConfirm={() => cancel(cancellable).then(unmark)}
    />
  )
  return [
    { title: `Start ${startable.length}`, icon: Play, enabled: startable.length > 0, run: () => openDialog(start) },
    {
      title: `Cancel ${cancellable.length}`,
      icon: Ban,
      keys: 'x',
      enabled: cancellable.length > 0,
      run: () => openDialog(giveUp),
    },
  ]
    .filter(({ enabled }) => enabled)
    .map((action) => ({ ...action, acts: true }))
}

/** What can be done to every program that the host has started. */
export function useProgramActions(rows: TaskRow[]): Action[] {
  const launches = useLaunches().data?.launches ?? []
  const live = launches.filter(({ state }) => state !== 'exited').map(({ launch }) => launch)
  // Dismissing would give up a conversation that waits to be resumed.
  const exited = launches.filter(({ state, resumable }) => state === 'exited' && !resumable).map(({ launch }) => launch)
  const queued = rows.filter(({ status }) => status === 'queued').map(({ task }) => task)
  const stopAll = async (): Promise<void> => {
    // In this order, no queued task takes the place that a stopped program leaves.
    await cancel(queued)
    await askHost('launches.stop', { launches: live })
  }
  const stop = (
    <Confirm
      danger
      title={`Stop ${plural(live.length, 'agent')}?`}
      description={`Programs end with all that they started, and edits that have not landed are saved.${queued.length > 0 ? ` This also cancels ${plural(queued.length, 'queued task')}.` : ''}`}
      action="Stop"
      onConfirm={stopAll}
    />
  )
  return [
    {
      title: 'Stop every agent in a terminal…',
      icon: Square,
      acts: true,
      enabled: live.length > 0,
      run: () => openDialog(stop),
    },
    {
      title: 'Clear the terminals that have exited',
      icon: Trash2,
      acts: true,
      enabled: exited.length > 0,
      run: () => void askHost('launches.dismiss', { launches: exited }).catch(toastError),
    },
  ]
}
