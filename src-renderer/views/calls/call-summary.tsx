import { type CallDetails, isLive } from '@shared/calls'
import { HOST, OPERATOR } from '@shared/events'
import { noticeSchema } from '@shared/notices'
import { Ban, CircleAlert, Clock, EarOff, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { z } from 'zod'
import { ItemLink } from '../../entities/item-link'
import { NoticeList } from '../../entities/notice/notice-line'
import { JsonView } from '../../ui/code'
import { CopyButton } from '../../ui/copy-button'
import { formatMoment, plural, visible } from '../../ui/format'
import { Facts, Section } from '../../ui/layout'
import { Callout } from '../../ui/states'
import { Duration } from '../../ui/time'
import { Answer } from './answer'
import { HookSummary, isHookRow } from './hook-summary'
import { ProjectLines } from './project-lines'

const reportSchema = z.object({
  restored: z.array(
    z.object({ project: z.string(), stash: z.string().nullish(), replaced_commits: z.array(z.string()).default([]) }),
  ),
  failed: z.array(z.object({ project: z.string(), error: z.string() })),
})

function Kept({ what, command }: { what: string; command: string }): ReactNode {
  return (
    <span className="row">
      <span className="soft number">{what}</span>
      <code className="truncate">{command}</code>
      <CopyButton text={command} label="Copy the command" />
    </span>
  )
}

/** What an atomic batch put back, and how to get at what it took away. */
function Rollback({ report }: { report: unknown }): ReactNode {
  const rollback = reportSchema.safeParse(report).data
  if (!rollback) return null
  const kept = rollback.restored.map(({ project, stash, replaced_commits: commits }): [string, ReactNode] => [
    project,
    <>
      {stash && <Kept what="Files" command={`git stash apply ${stash}`} />}
      {commits.length > 0 && <Kept what={plural(commits.length, 'commit')} command={`git show ${commits.join(' ')}`} />}
      {!stash && commits.length === 0 && <span className="faint">Nothing had changed.</span>}
    </>,
  ])
  return (
    <Section title="Rollback">
      {rollback.failed.map(({ project, error }) => (
        <Callout key={project} tone="danger" icon={CircleAlert}>
          <strong>{project} was left as it is.</strong> {visible(error)}
        </Callout>
      ))}
      {kept.length > 0 && (
        <Callout icon={Undo2}>
          {plural(kept.length, 'project was', 'projects were')} put back. What the batch had changed is kept.
        </Callout>
      )}
      <Facts facts={Object.fromEntries(kept)} />
    </Section>
  )
}

function Notes({ call }: { call: CallDetails }): ReactNode {
  const cancelled = call.status === 'cancelled'
  return (
    <>
      {call.waiting_for && (
        <Callout tone="warn" icon={Clock}>
          Waiting for {call.waiting_for}.
        </Callout>
      )}
      {call.error && (
        <Callout tone={cancelled ? 'neutral' : 'danger'} icon={cancelled ? Ban : CircleAlert}>
          <p className="prose">{visible(call.error.message)}</p>
          {call.error.hint && <p className="soft prose">{visible(call.error.hint)}</p>}
        </Callout>
      )}
      {call.delivered === false && (call.status === 'error' || call.status === 'interrupted') && (
        <Callout icon={EarOff}>This answer has not reached {call.agent}.</Callout>
      )}
    </>
  )
}

function Notices({ title, listed }: { title: string; listed: unknown }): ReactNode {
  const notices = noticeSchema.array().safeParse(listed).data ?? []
  if (notices.length === 0) return null
  return (
    <Section title={title}>
      <NoticeList label={title} notices={notices} />
    </Section>
  )
}

function Arguments({ call }: { call: CallDetails }): ReactNode {
  return (
    <Section title="Arguments">
      {call.arguments ? <JsonView value={call.arguments} /> : <p className="faint">The journal does not hold them.</p>}
    </Section>
  )
}

export function CallSummary({ call }: { call: CallDetails }): ReactNode {
  const named = (kind: 'changeset' | 'session'): ReactNode => {
    const id = call.result?.[kind]
    return typeof id === 'string' && <ItemLink kind={kind} id={id} />
  }
  return (
    <>
      <div className="stack">
        {call.summary && <p className="calls-lead">{visible(call.summary)}</p>}
        <Notes call={call} />
        <Facts
          facts={{
            Agent: [OPERATOR, HOST].includes(call.agent) ? call.agent : <ItemLink kind="agent" id={call.agent} />,
            Began: (
              <>
                {formatMoment(call.started_at)}, {isLive(call.status) ? 'running for' : 'took'}{' '}
                <Duration from={call.started_at} to={call.ended_at} />
              </>
            ),
            Changeset: named('changeset'),
            Session: named('session'),
            'Replay of': call.replay_of && <ItemLink kind="call" id={call.replay_of} />,
            'Caused by': call.caused_by && <ItemLink kind="call" id={call.caused_by} />,
            Call: (
              <span className="row mono">
                {call.id}
                <CopyButton text={call.id} label="Copy the call's id" />
              </span>
            ),
          }}
        />
      </div>
      <Notices title="Stopped by" listed={call.result?.stopped_by} />
      <Notices title="Notices in the answer" listed={call.result?.notices} />
      <Answer call={call} />
      <Rollback report={call.result?.rollback} />
      {call.lines.length > 0 && <ProjectLines lines={call.lines} />}
      {isHookRow(call) ? <HookSummary call={call} /> : <Arguments call={call} />}
    </>
  )
}
