import type { TaskStory } from '@shared/tasks'
import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useDeferredValue } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { ActionButtons } from '../../../ui/actions'
import { IconButton } from '../../../ui/button'
import { useCommands } from '../../../ui/commands'
import { Split } from '../../../ui/layout'
import { Loaded, Loading } from '../../../ui/states'
import { taskActions } from '../actions'
import { orderActions } from '../order-dialog'
import { TaskName, TaskStatusBadge } from '../status'
import { OpenInEditor } from './editor'
import './screen.css'
import { Standing } from './standing'
import { TaskTabs } from './tabs'
import { TaskTerminal } from './terminal'

function Head({ story }: { story: TaskStory }): ReactNode {
  const actions = [...orderActions(story), ...taskActions(story)]
  useCommands('Task', actions)
  return (
    <>
      <h1 className="row">
        <TaskName task={story} />
      </h1>
      <TaskStatusBadge status={story.status} />
      <span className="grow" />
      <OpenInEditor story={story} />
      <ActionButtons actions={actions} />
    </>
  )
}

function Body({ story }: { story: TaskStory }): ReactNode {
  const tabs = <TaskTabs story={story} />
  // An agent that connected by itself has no terminal here, and its diff takes the whole width.
  const hasTerminal = story.launcher !== undefined || story.launches.length > 0
  return (
    <>
      <Standing story={story} />
      {hasTerminal ? <Split id="task" list={<TaskTerminal story={story} />} details={tabs} /> : tabs}
    </>
  )
}

/** All about one task, and all that can be done to it. It takes the whole view. */
export function TaskScreen({ task, onClose }: { task: string; onClose: () => void }): ReactNode {
  const query = useHostQuery('tasks.show', { task })
  // The first drawing is a large one, which React then does in slices.
  const story = useDeferredValue(query.data !== undefined) ? query.data : undefined
  return (
    <section className="fill task-screen" aria-label="Task">
      <div className="page-head">
        <IconButton icon={ArrowLeft} label="Back to the tasks" keys="escape" onClick={onClose} />
        {story ? <Head story={story} /> : <h1>Task</h1>}
      </div>
      <Loaded query={query}>{() => (story ? <Body story={story} /> : <Loading />)}</Loaded>
    </section>
  )
}
