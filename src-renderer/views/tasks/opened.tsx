import { ArrowDown, ArrowLeft, ArrowUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLaunches } from '../../entities/launch/launch-state'
import { TaskScreen } from '../../entities/task/screen/task-screen'
import { TerminalPane } from '../../entities/terminal/terminal-pane'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { Page } from '../../ui/layout'
import { ErrorState, Loaded } from '../../ui/states'

interface OpenedProps {
  /** The tasks of the list, in its order. */
  listed: string[]
  /** Called with nothing to go back to the list. */
  onOpen: (task: string | undefined) => void
}

/** A task's screen takes the whole view, because a terminal and a diff side by side need that width. */
export function OpenedTask({ task, listed, onOpen }: OpenedProps & { task: string }): ReactNode {
  const place = listed.indexOf(task)
  const [previous, next] = [listed[place - 1], listed[place + 1]]
  useCommands('Tasks', [
    { title: 'Back to the tasks', icon: ArrowLeft, keys: 'escape', run: () => onOpen(undefined) },
    { title: 'Next task', icon: ArrowDown, keys: 'shift+j', enabled: next !== undefined, run: () => onOpen(next) },
    {
      title: 'Previous task',
      icon: ArrowUp,
      keys: 'shift+k',
      enabled: previous !== undefined,
      run: () => onOpen(previous),
    },
  ])
  return <TaskScreen key={task} task={task} onClose={() => onOpen(undefined)} />
}

/** A link to a terminal leads to its task. A terminal that belongs to no task is shown by itself. */
export function OpenedTerminal({ id, ...props }: OpenedProps & { id: string }): ReactNode {
  const query = useLaunches({ fresh: true })
  const launch = query.data?.launches.find((each) => each.launch === id)
  if (launch?.task_id) return <OpenedTask task={launch.task_id} {...props} />
  const back = (
    <Button variant="ghost" icon={ArrowLeft} onClick={() => props.onOpen(undefined)}>
      All tasks
    </Button>
  )
  return (
    <Page title="Tasks" toolbar={back}>
      <Loaded query={query}>
        {() => (launch ? <TerminalPane launch={launch} /> : <ErrorState error="This terminal has been cleared." />)}
      </Loaded>
    </Page>
  )
}
