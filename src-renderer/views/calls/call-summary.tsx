import { type CallDetails, isLive } from '@shared/calls'
import { HOST, OPERATOR } from '@shared/events'
import { noticeSchema } from '@shared/notices'
import { Ban, CircleAlert, Clock, EarOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { ItemLink } from '../../entities/item-link'
import { NoticeList } from '../../entities/notice/notice-line'
import { Named } from '../../ui/agent-name'
import { JsonView } from '../../ui/code'
import { CopyButton } from '../../ui/copy-button'
import { formatMoment, visible } from '../../ui/format'
import { Facts, Section } from '../../ui/layout'
import { Callout } from '../../ui/states'
import { Duration } from '../../ui/time'
import { Answer } from './answer'
import { HookSummary, isHookRow } from './hook-summary'
import { ProjectLines } from './project-lines'
import { Rollback } from './rollback'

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
        <Callout icon={EarOff}>
          This answer has not reached <Named text={call.agent} />.
        </Callout>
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
        {call.summary && (
          <p className="calls-lead">
            <Named text={call.summary} />
          </p>
        )}
        <Notes call={call} />
        <Facts
          facts={{
            Agent: [OPERATOR, HOST].includes(call.agent) ? call.agent : <ItemLink kind="agent" id={call.agent} />,
            Began:
              call.status === 'interrupted' ? (
                formatMoment(call.started_at)
              ) : (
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
