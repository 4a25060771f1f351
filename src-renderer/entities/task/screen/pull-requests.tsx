import type { ForgeCheck, ForgeComment, PullRequestView } from '@shared/pull-requests'
import { shortCommit } from '@shared/sentences'
import type { TaskStory } from '@shared/tasks'
import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { StatusBadge, type Tone } from '../../../ui/badge'
import { CopyButton } from '../../../ui/copy-button'
import { visible } from '../../../ui/format'
import { Facts, Scroll, Section } from '../../../ui/layout'
import { Callout } from '../../../ui/states'
import { RelativeTime } from '../../../ui/time'
import { SyncNow } from '../../project/freshness'

const TONES: Record<PullRequestView['state'], Tone> = { open: 'info', merged: 'ok', closed: 'neutral' }

/** The window opens no addresses, so an address is shown for copying. */
function Address({ url }: { url: string }): ReactNode {
  return (
    <div className="row forge-address">
      <span className="mono truncate" title={url}>
        {visible(url)}
      </span>
      <CopyButton text={url} label="Copy the address" />
    </div>
  )
}

function Check({ check: { name, state, summary, url } }: { check: ForgeCheck }): ReactNode {
  return (
    <li className="notice-line task-step">
      <StatusBadge bare status={state} />
      <span className="grow prose">
        {visible(name)} {summary && <span className="soft">{visible(summary)}</span>}
      </span>
      {url && <CopyButton text={url} label={`Copy the address of ${name}`} />}
    </li>
  )
}

function Comment({ comment: { author, verdict, path, line, text, at } }: { comment: ForgeComment }): ReactNode {
  return (
    <li className="task-question">
      <p className="faint byline">
        <span>{visible(author)}</span>
        {verdict && <StatusBadge bare status={verdict} tone={verdict === 'approved' ? 'ok' : 'warn'} />}
        {path && <span className="mono">{visible(line ? `${path}:${line}` : path)}</span>}
        <RelativeTime at={at} />
      </p>
      {text && <p className="prose">{visible(text)}</p>}
    </li>
  )
}

function List({ title, none, children }: { title: string; none: string; children: ReactNode[] }): ReactNode {
  return (
    <Section title={title}>
      {children.length === 0 ? (
        <p className="faint">{none}</p>
      ) : (
        <ul className="card" aria-label={title}>
          {children}
        </ul>
      )}
    </Section>
  )
}

function PullRequest({ pull, story: { issue } }: { pull: PullRequestView; story: TaskStory }): ReactNode {
  const { project, branch, into, stacked_on, state, number, url, compare_url, head, conflicts, error } = pull
  const facts = {
    State: <StatusBadge bare status={state} tone={TONES[state]} />,
    Project: project !== '.' && visible(project),
    Branch: <span className="mono">{visible(head ? `${branch} at ${shortCommit(head)}` : branch)}</span>,
    Into: <span className="mono">{visible(into)}</span>,
    'Stacked on': stacked_on && <span className="mono">{visible(stacked_on)}</span>,
    Address: url && <Address url={url} />,
    'Open it at': !url && state === 'open' && compare_url && <Address url={compare_url} />,
    Closes: issue?.project === project && <Address url={issue.url} />,
  }
  return (
    <>
      <Section
        title={number === undefined ? 'The task’s branch' : `Pull request #${number}`}
        actions={state !== 'merged' && <SyncNow small project={project} />}
      >
        {error && (
          <Callout tone="danger" icon={CircleAlert}>
            <p className="prose">{visible(error.message)}</p>
            {error.hint && <p className="soft prose">{visible(error.hint)}</p>}
          </Callout>
        )}
        {conflicts.length > 0 && (
          <Callout tone="danger" icon={CircleAlert}>
            <p className="prose">
              It does not merge into {visible(stacked_on ?? into)}. In conflict: {visible(conflicts.join(', '))}
            </p>
          </Callout>
        )}
        <Facts facts={facts} />
      </Section>
      {number !== undefined && (
        <>
          <List title="Checks on the forge" none="None has reported on its last commit.">
            {pull.checks.map((check, index) => (
              <Check key={index} check={check} />
            ))}
          </List>
          <List title="Comments" none="Nobody has commented.">
            {pull.comments.map((comment) => (
              <Comment key={comment.id} comment={comment} />
            ))}
          </List>
        </>
      )}
    </>
  )
}

/** The task's branches and their pull requests, newest first. */
export function TaskPullRequests({ story }: { story: TaskStory }): ReactNode {
  return (
    <Scroll label="Pull request">
      {story.pull_requests.toReversed().map((pull) => (
        <PullRequest key={`${pull.project} ${pull.branch}`} pull={pull} story={story} />
      ))}
    </Scroll>
  )
}
