import type { ChangesetView } from '@shared/changesets'
import type { SessionView, Told } from '@shared/sessions'
import { BellOff, GitPullRequestArrow } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { StatusBadge } from '../../ui/badge'
import { DiffPane } from '../../ui/diff/pane'
import { formatMoment, visible } from '../../ui/format'
import { Facts, KeyedTabs, Scroll, Section } from '../../ui/layout'
import { EmptyState, Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { titleOf } from '../changeset/open-changesets'
import { ItemLink } from '../item-link'
import { NoticeLine } from '../notice/notice-line'
import { SessionPaths } from '../session/work'
import { useWorktrees, WorktreeLine } from '../session/worktrees'

const MOST_LISTED = 200

function Work({ session }: { session: SessionView }): ReactNode {
  const worktree = useWorktrees().data?.find((each) => each.session === session.session)
  const facts = {
    'Task key': visible(session.task_key ?? ''),
    Machine: session.machine,
    'Unmerged branch': session.branch && <code>{visible(session.branch)}</code>,
    Model: visible(session.model ?? ''),
    Started: (
      <>
        {formatMoment(session.started_at)}
        {session.call && (
          <>
            , by <ItemLink kind="call" id={session.call} text="this call" />
          </>
        )}
      </>
    ),
    Ended: session.ended_at && formatMoment(session.ended_at),
    Worktree: worktree && <WorktreeLine worktree={worktree} />,
  }
  return (
    <Scroll label="The session">
      {session.task.trim() !== session.title && <p className="prose task-text">{visible(session.task)}</p>}
      <Facts facts={facts} />
      <Section title="Paths">
        <SessionPaths session={session} />
      </Section>
    </Scroll>
  )
}

function LiveDiff({ session }: { session: string }): ReactNode {
  return <DiffPane subject={session} query={useHostQuery('sessions.diff', { session })} empty="No unlanded changes." />
}

function Notices({ told }: { told: Told[] }): ReactNode {
  if (told.length === 0) {
    return (
      <EmptyState icon={BellOff} title="It has been told nothing">
        Notices of other work reach an agent in the results of its calls.
      </EmptyState>
    )
  }
  return (
    <Scroll label="Notices">
      <ul className="card">
        {told.slice(0, MOST_LISTED).map(({ at, call, notice }, index) => (
          <NoticeLine key={told.length - index} notice={notice}>
            <p className="faint byline">
              {call && <ItemLink kind="call" id={call} text="the call" />}
              <RelativeTime at={at} />
            </p>
          </NoticeLine>
        ))}
      </ul>
    </Scroll>
  )
}

function Changesets({ changesets }: { changesets: ChangesetView[] }): ReactNode {
  if (changesets.length === 0) return <EmptyState icon={GitPullRequestArrow} title="It has sent no changeset" />
  return (
    <Scroll label="Changesets">
      <ul className="card">
        {changesets.map((changeset) => (
          <li key={changeset.changeset} className="notice-line">
            <StatusBadge bare status={changeset.status} />
            <span className="grow">
              <ItemLink kind="changeset" id={changeset.changeset} text={titleOf(changeset)} />
            </span>
            <span className="faint">
              <RelativeTime at={changeset.updated_at} />
            </span>
          </li>
        ))}
      </ul>
    </Scroll>
  )
}

export function SessionTabs({ session }: { session: SessionView }): ReactNode {
  const id = session.session
  const told = useHostQuery('sessions.told', { session: id })
  const sent = useHostQuery('changesets.list', { agent: session.agent, limit: MOST_LISTED })
  const changesets = sent.data?.filter((changeset) => changeset.session === id) ?? []
  const tabs = [
    { id: 'work', title: 'Work', content: <Work session={session} /> },
    {
      id: 'told',
      title: 'Told',
      count: told.data?.length || undefined,
      content: <Loaded query={told}>{(all) => <Notices told={all} />}</Loaded>,
    },
    {
      id: 'diff',
      title: 'Live diff',
      count: session.changed.length || undefined,
      content: <LiveDiff session={id} />,
    },
    {
      id: 'changesets',
      title: 'Changesets',
      count: changesets.length || undefined,
      content: <Loaded query={sent}>{() => <Changesets changesets={changesets} />}</Loaded>,
    },
  ]
  // A session that ran elsewhere has its notices, edits and changesets there.
  if (session.machine ?? session.branch) return <Work session={session} />
  return <KeyedTabs group="Agent" label="Session" tabs={tabs} />
}
