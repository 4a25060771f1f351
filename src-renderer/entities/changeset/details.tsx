import type { ChangesetView } from '@shared/changesets'
import { changesetSentence, shortCommit } from '@shared/sentences'
import { ArrowUpRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { ActionButtons } from '../../ui/actions'
import { Named } from '../../ui/agent-name'
import { StatusBadge, toneOf } from '../../ui/badge'
import { useCommands } from '../../ui/commands'
import { CopyButton } from '../../ui/copy-button'
import { visible } from '../../ui/format'
import { Details, KeyedTabs } from '../../ui/layout'
import { Callout, ErrorState, Loading } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { ItemLink } from '../item-link'
import { reveal } from '../navigation'
import { changesetActions } from './actions'
import { titleOf } from './open-changesets'
import { tabsOf } from './tabs'

/** How a land on a task's branch gets to its real target. The window opens no addresses, so the address is shown for copying. */
function PullRequestLine({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { status, pull_request_into: into, pull_request: pull } = changeset
  const address = pull?.url ?? changeset.compare_url
  if (status !== 'landed' || into === undefined) return null
  return (
    <div>
      <p className="soft">
        It reaches <code>{visible(into)}</code> by{' '}
        {pull
          ? `pull request #${pull.number}, which is ${pull.state}:`
          : `a pull request${address ? ', which this address opens:' : '.'}`}
      </p>
      {address && (
        <div className="row">
          <span className="mono truncate" title={address}>
            {visible(address)}
          </span>
          <CopyButton text={address} label="Copy the address" />
        </div>
      )}
    </div>
  )
}

function Summary({ changeset }: { changeset: ChangesetView }): ReactNode {
  const { agent, call, commits, error, forced } = changeset
  const actions = changesetActions(changeset)
  const commit = commits?.at(-1)?.commit
  useCommands('Changeset', [
    ...actions,
    {
      title: 'Show the call that sent it',
      icon: ArrowUpRight,
      keys: 'c',
      enabled: !!call,
      run: () => call && reveal('call', call),
    },
    { title: `Show ${agent}`, icon: ArrowUpRight, keys: 'a', run: () => reveal('agent', agent) },
  ])
  const aside = error?.hint ?? (forced?.reason && `“${forced.reason}”`)
  return (
    <div className="stack details-summary">
      <Callout tone={toneOf(changeset.status)}>
        <p className="prose">
          <Named text={changesetSentence(changeset)} />
        </p>
        {aside && <p className="soft prose">{visible(aside)}</p>}
      </Callout>
      <PullRequestLine changeset={changeset} />
      <div className="row wrap">
        <ActionButtons actions={actions} />
        <p className={`faint byline ${actions.length > 0 ? 'after-actions' : ''}`}>
          <ItemLink kind="agent" id={agent} />
          {commit && <span className="mono">{shortCommit(commit)}</span>}
          {call && <ItemLink kind="call" id={call} text="the call" />}
          <RelativeTime at={changeset.updated_at} />
        </p>
      </div>
    </div>
  )
}

interface ChangesetDetailsProps {
  id: string
  /** The changeset's row in the list, which is shown until the host has answered. */
  listed?: ChangesetView
  onClose: () => void
}

export function ChangesetDetails({ id, listed, onClose }: ChangesetDetailsProps): ReactNode {
  const query = useHostQuery('changesets.get', { changeset: id })
  const changeset = query.data ?? listed
  if (!changeset) {
    return (
      <Details label="Changeset details" title="Changeset" onClose={onClose}>
        {query.error ? <ErrorState error={query.error} /> : <Loading />}
      </Details>
    )
  }
  const status = <StatusBadge status={changeset.status} />
  return (
    <Details label="Changeset details" before={status} title={visible(titleOf(changeset))} onClose={onClose}>
      <Summary changeset={changeset} />
      <KeyedTabs key={changeset.status} group="Changeset" label="Changeset" tabs={tabsOf(changeset)} />
    </Details>
  )
}
