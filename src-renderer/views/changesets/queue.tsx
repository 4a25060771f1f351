import type { ChangesetView } from '@shared/changesets'
import type { CheckRun, CheckStart } from '@shared/checks'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { titleOf } from '../../entities/changeset/open-changesets'
import { Branches, useBranches } from '../../entities/check/branches'
import { HookHints } from '../../entities/check/hook-hint'
import { RunDetails, RunList } from '../../entities/check/runs'
import { ItemLink } from '../../entities/item-link'
import { useSelected } from '../../entities/navigation'
import { Named } from '../../ui/agent-name'
import { StatusBadge } from '../../ui/badge'
import { formatCount, visible } from '../../ui/format'
import { Page, Scroll, Section, Split } from '../../ui/layout'
import { Loaded } from '../../ui/states'
import { Duration } from '../../ui/time'
import { Scopes } from './scopes'

const MOST_ASKED = 1000
const MOST_SHOWN = 12

function Row({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { waiting_for, agent, target_ref, reason, updated_at } = changeset
  const detail = visible(`${agent} · ${target_ref}${reason ? ` · ${reason}` : ''}`)
  return (
    <li className="two-lines queue-row">
      <span className="truncate">
        <ItemLink kind="changeset" id={changeset.changeset} text={titleOf(changeset)} />
      </span>
      <StatusBadge
        bare
        status={waiting_for === 'checks' || !waiting_for ? 'running' : 'waiting'}
        label={waiting_for ? `Waiting for ${waiting_for}` : 'Landing'}
      />
      <span className="faint truncate" title={detail}>
        <Named text={detail} />
      </span>
      <span className="faint">
        <Duration from={updated_at} />
      </span>
    </li>
  )
}

/** The changesets on their way to a branch, oldest first. */
function Waiting(): ReactNode {
  const query = useHostQuery('changesets.list', { statuses: ['queued', 'waiting'], limit: MOST_ASKED })
  return (
    <Loaded query={query}>
      {(all) =>
        all.length === 0 ? (
          <p className="faint">Nothing is waiting to land.</p>
        ) : (
          <ul className="card" aria-label="Waiting">
            {all
              .slice(-MOST_SHOWN)
              .toReversed()
              .map((changeset) => (
                <Row key={changeset.changeset} changeset={changeset} />
              ))}
            {all.length > MOST_SHOWN && (
              <li className="queue-row faint">
                and {all.length === MOST_ASKED && 'at least '}
                {formatCount(all.length - MOST_SHOWN)} more, which All lists
              </li>
            )}
          </ul>
        )
      }
    </Loaded>
  )
}

export function Queue(): ReactNode {
  const [selected, select] = useSelected('check')
  const branches = useBranches()
  const { running = [], ended = [] } = useHostQuery('checks.runs', {}).data ?? {}
  const runs: (CheckStart | CheckRun)[] = [...running, ...ended]
  // With nothing chosen, the details follow the newest run.
  const call = selected ?? runs[0]?.call
  const main = (
    <Scroll label="The queue">
      <HookHints />
      <Section title="Waiting">
        <Waiting />
      </Section>
      <Section title="Branches">
        <Loaded query={branches}>{(all) => <Branches branches={all} />}</Loaded>
      </Section>
      {runs.length > 0 && (
        <Section title="Checks">
          <RunList runs={runs} shown={call} onSelect={select} />
        </Section>
      )}
    </Scroll>
  )
  const details = call && (
    <RunDetails
      key={call}
      call={call}
      run={runs.find((run) => run.call === call)}
      onClose={selected === undefined ? undefined : () => select(undefined)}
    />
  )
  return (
    <Page title="Changesets" toolbar={<Scopes value="queue" />}>
      <Split id="queue" detailsPercent={45} list={main} details={details} />
    </Page>
  )
}
