import type { CheckRun, CheckStart } from '@shared/checks'
import { commandLine } from '@shared/command-line'
import { actorName, shortCommit } from '@shared/sentences'
import type { ReactNode } from 'react'
import { useHostValue } from '../../api/hooks'
import { Named } from '../../ui/agent-name'
import { AnsiOutput } from '../../ui/ansi-output'
import { StatusBadge } from '../../ui/badge'
import { plural, visible } from '../../ui/format'
import { Details } from '../../ui/layout'
import { Callout, ErrorNote, Loading } from '../../ui/states'
import { Duration, RelativeTime } from '../../ui/time'
import { CancelButton } from '../call/call-state'
import { ItemLink } from '../item-link'
import { branchName } from './branches'

type Run = CheckStart | CheckRun

function statusOf(run: Run): string {
  if (!('passed' in run)) return 'running'
  if (run.thrown_away) return 'thrown_away'
  return run.cancelled ? 'cancelled' : run.passed ? 'passed' : 'failed'
}

function nameOf({ title, agent }: NonNullable<Run['first']>): string {
  return `“${title}” by ${actorName(agent)}`
}

function purposeOf({ purpose, changesets = 1, first, on_top_of, without, commit }: Run): string {
  const rest = changesets > 1 ? ` and ${changesets - 1} more` : ''
  const below = on_top_of ? `, on top of ${plural(on_top_of, 'changeset')}` : ''
  const omission = without ? `, without ${nameOf(without)}` : ''
  if (first) return visible(`Gate for ${nameOf(first)}${rest}${below}${omission}`)
  if (purpose === 'gate') return `Gate for ${plural(changesets, 'changeset')}`
  return `${purpose === 'health' ? 'After landing' : 'Bisecting'}, at ${shortCommit(commit)}`
}

function RunTime({ run }: { run: Run }): ReactNode {
  return <Duration from={run.started_at} to={'ended_at' in run ? run.ended_at : undefined} />
}

export function RunList(props: { runs: readonly Run[]; shown?: string; onSelect: (call: string) => void }): ReactNode {
  return (
    <ul className="card" aria-label="Checks">
      {props.runs.map((run) => (
        <li key={run.call}>
          <button
            type="button"
            className="two-lines queue-row"
            aria-current={run.call === props.shown}
            onClick={() => props.onSelect(run.call)}
          >
            <span className="truncate">
              {visible(run.name)} on {branchName(run)}
            </span>
            <StatusBadge bare status={statusOf(run)} />
            <span className="faint truncate">
              <Named text={purposeOf(run)} /> · <RelativeTime at={run.started_at} />
            </span>
            <span className="faint">
              <RunTime run={run} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  )
}

/** One run with its output as it comes. `run` is missing if the run is no longer listed. */
export function RunDetails({ call, run, onClose }: { call: string; run?: Run; onClose?: () => void }): ReactNode {
  const { data, error } = useHostValue('call', { id: call })
  const [line] = data?.lines ?? []
  const isLive = data?.status === 'running' || data?.status === 'waiting'
  const kept = run && 'output' in run ? run.output : ''
  const thrownAway = run && 'thrown_away' in run && run.thrown_away && `It was thrown away. ${run.thrown_away}`
  const note = data?.waiting_for ? `It waits for ${data.waiting_for}.` : thrownAway || line?.note
  const status = <StatusBadge status={run ? statusOf(run) : (data?.status ?? 'ended')} />
  const title = run ? `${visible(run.name)} on ${branchName(run)}` : visible(data?.summary ?? '')
  const cancel = isLive && <CancelButton ids={[call]} />
  return (
    <Details label="Check details" before={status} title={title} actions={cancel} onClose={onClose}>
      <div className="stack run-details">
        <p className="faint byline">
          {run && (
            <span>
              <Named text={purposeOf(run)} />
            </span>
          )}
          {run && <RunTime run={run} />}
          <ItemLink kind="call" id={call} text="the call" />
        </p>
        {line?.command && <p className="mono soft prose">{visible(commandLine(line.command))}</p>}
        {note && <Callout tone="warn">{visible(note)}</Callout>}
        {line?.output || kept ? (
          <AnsiOutput label="Check output" text={line?.output || kept} />
        ) : data ? (
          <p className="faint">{isLive ? 'It has printed nothing yet.' : 'It printed nothing.'}</p>
        ) : error ? (
          <ErrorNote error={error} />
        ) : (
          <Loading />
        )}
      </div>
    </Details>
  )
}
