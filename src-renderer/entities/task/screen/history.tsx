import type { TaskStory } from '@shared/tasks'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { Named } from '../../../ui/agent-name'
import { StatusBadge } from '../../../ui/badge'
import { formatMoment, visible } from '../../../ui/format'
import { Facts, Scroll, Section } from '../../../ui/layout'
import { RelativeTime } from '../../../ui/time'
import { titleOf } from '../../changeset/open-changesets'
import { ItemLink } from '../../item-link'
import { nameOf, TaskStatusBadge } from '../status'

function TaskLink({ task }: { task: string }): ReactNode {
  const { data } = useHostQuery('tasks.show', { task })
  return (
    <div className="row">
      <ItemLink kind="task" id={task} text={data && nameOf(data)} />
      {data && <TaskStatusBadge bare status={data.status} />}
    </div>
  )
}

function Line({ badge, at, children }: { badge: ReactNode; at: number; children: ReactNode }): ReactNode {
  return (
    <li className="notice-line task-step">
      {badge}
      <span className="grow prose">{children}</span>
      <span className="faint">
        <RelativeTime at={at} />
      </span>
    </li>
  )
}

function Lines({ title, children }: { title: string; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null
  return (
    <Section title={title}>
      <ol className="card" aria-label={title}>
        {children.toReversed()}
      </ol>
    </Section>
  )
}

/** What was asked for, and all that has become of it, newest first. */
export function TaskHistory({ story }: { story: TaskStory }): ReactNode {
  const { text, after, parent, proposed_by, automation, history, changesets, sessions } = story
  const facts = {
    Added: formatMoment(story.created_at),
    'Proposed by': proposed_by && <ItemLink kind="agent" id={proposed_by} />,
    'Part of': parent && <TaskLink task={parent} />,
    'A run of': automation && <ItemLink kind="automation" id={automation} text="this automation" />,
    'Comes after': after.length > 0 && after.map((task) => <TaskLink key={task} task={task} />),
    Launcher: story.launcher && visible([story.launcher, story.model].filter(Boolean).join(', ')),
    Projects: story.projects && visible(story.projects.join(', ')),
    Id: <span className="mono">{story.task}</span>,
  }
  return (
    <Scroll label="History">
      <p className="prose">{visible(text)}</p>
      <Facts facts={facts} />
      <Lines title="What happened">
        {history.map(({ at, status, why }, index) => (
          <Line key={index} at={at} badge={<TaskStatusBadge bare status={status} />}>
            <Named text={why} />
          </Line>
        ))}
      </Lines>
      <Lines title="Changesets">
        {changesets.map((one) => (
          <Line key={one.changeset} at={one.updated_at} badge={<StatusBadge bare status={one.status} />}>
            <ItemLink kind="changeset" id={one.changeset} text={titleOf(one)} />
          </Line>
        ))}
      </Lines>
      <Lines title="Sessions">
        {sessions.map(({ session, agent, state, started_at }) => (
          <Line key={session} at={started_at} badge={<StatusBadge bare status={state} />}>
            <ItemLink kind="session" id={session} text={agent} />
          </Line>
        ))}
      </Lines>
    </Scroll>
  )
}
