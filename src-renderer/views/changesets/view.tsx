import type { ChangesetStatus, ChangesetView } from '@shared/changesets'
import { changesetSentence, firstAndRest } from '@shared/sentences'
import { CircleCheck, GitPullRequestArrow, Hand, SearchX } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { useHostQuery } from '../../api/hooks'
import { ChangesetDetails } from '../../entities/changeset/details'
import {
  byUrgency,
  needsOperator,
  openFirst,
  titleOf,
  useOpenChangesets,
} from '../../entities/changeset/open-changesets'
import { useBranches } from '../../entities/check/branches'
import { reveal, useSelected } from '../../entities/navigation'
import { PauseView } from '../../ui/actions'
import { Named } from '../../ui/agent-name'
import { Badge, StatusBadge } from '../../ui/badge'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { FilterField, useMatcher } from '../../ui/filter-field'
import { formatCount, plural, visible } from '../../ui/format'
import { Page, Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { EmptyState, Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { type Scope, Scopes, useScope } from './scopes'

const LANDED: ChangesetStatus[] = ['landed', 'reverted']
const PAGE = 200
const MOST_LISTED = 5000

function Row({ changeset }: { changeset: ChangesetView }): ReactNode {
  const plain = changeset.status === 'landed' && !changeset.forced
  const detail = plain ? `${changeset.agent} · ${firstAndRest(changeset.files_changed)}` : changesetSentence(changeset)
  return (
    <div className="grow two-lines">
      <span className="truncate">{visible(titleOf(changeset))}</span>
      <StatusBadge bare status={changeset.status} />
      <span className="faint truncate" title={visible(detail)}>
        <Named text={detail} />
      </span>
      <span className="faint">
        <RelativeTime at={changeset.updated_at} />
      </span>
    </div>
  )
}

function Empty({ scope, filtered }: { scope: Scope; filtered: boolean }): ReactNode {
  if (filtered) return <EmptyState icon={SearchX} title="No changeset matches" />
  if (scope === 'open') return <EmptyState icon={CircleCheck} title="Nothing is stopped, conflicted or waiting" />
  return (
    <EmptyState icon={GitPullRequestArrow} title="Nothing has landed yet">
      When an agent calls <code>commit_and_land</code>, its changes appear here. Those that were stopped come first.
    </EmptyState>
  )
}

export function Changesets(): ReactNode {
  const [selected, select] = useSelected('changeset')
  const scope = useScope()
  const [filter, setFilter] = useState('')
  const [limit, setLimit] = useState(PAGE)
  const [still, setStill] = useState(false)
  const open = useOpenChangesets()
  const recent = useHostQuery(
    'changesets.list',
    { limit, statuses: scope === 'landed' ? LANDED : undefined },
    { still, keepPrevious: true, enabled: scope !== 'open' },
  )
  const listed = useMemo(
    () => openFirst(scope === 'landed' ? [] : (open.data ?? []), scope === 'open' ? [] : (recent.data ?? [])),
    [scope, open.data, recent.data],
  )
  const matches = useMatcher(filter)
  const shown = listed.filter((each) =>
    matches([
      each.agent,
      each.message,
      each.status,
      each.changeset,
      ...each.files_changed,
      ...(each.commits ?? []).map(({ commit }) => commit),
    ]),
  )
  const hasOlder = scope !== 'open' && (recent.data?.length ?? 0) >= limit
  const loadMore = (): void => setLimit(hasOlder ? Math.min(MOST_LISTED, limit * 2) : limit)

  const toolbar = (
    <>
      <Scopes value={scope} />
      <PauseView view="Changesets" paused={still} toggle={() => setStill(!still)} />
      <span className="grow" />
      <FilterField
        view="Changesets"
        placeholder="Agent, message, file or commit"
        value={filter}
        onChange={(text) => {
          setFilter(text)
          setLimit(text === '' ? PAGE : MOST_LISTED)
        }}
      />
    </>
  )
  const list = (
    <List
      label="Changesets"
      items={shown}
      keyOf={({ changeset }) => changeset}
      rowHeight={50}
      className="ruled"
      selected={selected}
      onSelect={select}
      onNearEnd={loadMore}
      empty={<Empty scope={scope} filtered={listed.length > 0} />}
    >
      {(changeset) => <Row changeset={changeset} />}
    </List>
  )
  const footer = `${filter && `${formatCount(shown.length)} of `}${plural(listed.length, 'changeset')}${hasOlder ? ', and older ones' : ''}`
  return (
    <Page title="Changesets" toolbar={toolbar} footer={footer}>
      <Loaded query={scope === 'open' ? open : recent}>
        {() => (
          <Split
            id="changesets"
            detailsPercent={62}
            list={list}
            details={
              selected && (
                <ChangesetDetails
                  id={selected}
                  listed={listed.find(({ changeset }) => changeset === selected)}
                  onClose={() => select(undefined)}
                />
              )
            }
          />
        )}
      </Loaded>
    </Page>
  )
}

export function OpenCount(): ReactNode {
  const count = useOpenChangesets().data?.filter(needsOperator).length ?? 0
  const red = useBranches().data?.filter((branch) => branch.red).length ?? 0
  return (
    <>
      {red > 0 && <Badge tone="danger">{red} red</Badge>}
      {count > 0 && <Badge tone="warn">{formatCount(count)}</Badge>}
    </>
  )
}

export function ChangesetCommands(): ReactNode {
  const first = useOpenChangesets().data?.filter(needsOperator).sort(byUrgency)[0]
  useCommands(APP_GROUPS.swarm, [
    {
      title: 'Show the first changeset that needs you',
      icon: Hand,
      keys: 'shift+h',
      enabled: first !== undefined,
      run: () => first && reveal('changeset', first.changeset),
    },
  ])
  return null
}
