import type { TaskStory } from '@shared/tasks'
import type { ReactNode } from 'react'
import { KeyedTabs } from '../../../ui/layout'
import { tabsOf } from '../../changeset/tabs'
import { TaskChanges } from './changes'
import { TaskChecks } from './checks'
import { TaskHistory } from './history'
import { TaskOverlaps, useOverlaps } from './overlaps'
import { TaskPullRequests } from './pull-requests'
import { TaskQuestions } from './questions'
import { TaskRunPanel, useRun } from './run'
import { changesetOf, useQuestions } from './story'

/** The tabs of the task's changeset that the task has no tab of its own for. */
const BORROWED = ['conflicts', 'joined', 'since', 'review', 'other-side']

export function TaskTabs({ story }: { story: TaskStory }): ReactNode {
  const overlaps = useOverlaps(story)
  const questions = useQuestions(story.task)
  const run = useRun(story)
  const changeset = changesetOf(story)
  const tabs = [
    { id: 'changes', title: 'Changes', count: story.files || undefined, content: <TaskChanges story={story} /> },
    ...(story.pull_requests.length > 0
      ? [
          {
            id: 'pull-request',
            title: 'Pull request',
            count: story.pull_requests.at(-1)?.comments.length || undefined,
            content: <TaskPullRequests story={story} />,
          },
        ]
      : []),
    ...(changeset ? tabsOf(changeset) : []).filter(({ id }) => BORROWED.includes(id)),
    { id: 'checks', title: 'Checks', count: changeset?.checks?.length, content: <TaskChecks story={story} /> },
    {
      id: 'overlaps',
      title: 'Overlaps',
      count: overlaps.length || undefined,
      content: <TaskOverlaps story={story} overlaps={overlaps} />,
    },
    {
      id: 'questions',
      title: 'Questions',
      count: questions.length,
      content: <TaskQuestions questions={questions} />,
    },
    ...(run ? [{ id: 'run', title: 'Run', content: <TaskRunPanel run={run} /> }] : []),
    { id: 'history', title: 'History', content: <TaskHistory story={story} /> },
  ]
  return (
    <KeyedTabs group="Task" label="Task" tabs={tabs.filter((tab) => tab.id !== 'questions' || questions.length > 0)} />
  )
}
