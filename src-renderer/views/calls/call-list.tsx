import { LIVE, matchesFilter, parseCallFilter } from '@shared/call-filter'
import { type CallRow, isLive } from '@shared/calls'
import { Activity, Ban, Plug, SearchX, X } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery, useHostTopic, useHostValue } from '../../api/hooks'
import { CancelButton, cancelCalls, isCancellable, useCallsView } from '../../entities/call/call-state'
import { openPanel, useSelected } from '../../entities/navigation'
import { useAutomations } from '../../ui/agent-name'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { formatCount, plural } from '../../ui/format'
import { Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { EmptyState } from '../../ui/states'
import { withAutomationIds } from './automation-filter'
import { CallCells, CallHeader } from './call-cells'
import { CallPane } from './call-pane'
import { FilterField } from './filter-field'
import { JournalPage } from './journal-page'
import { type Journal, useJournal } from './use-journal'

const LIVE_FILTER = `status:${LIVE} `
const setFilter = (filter: string): void => useCallsView.setState({ filter })

function NoCalls({ filtered }: { filtered: boolean }): ReactNode {
  if (filtered) {
    const clear = <Button onClick={() => setFilter('')}>Clear the filter</Button>
    return <EmptyState icon={SearchX} title="No call matches" action={clear} />
  }
  const connect = (
    <Button acts variant="primary" icon={Plug} onClick={() => openPanel('connect')}>
      Connect an agent
    </Button>
  )
  return (
    <EmptyState icon={Activity} title="No calls yet" action={connect}>
      Every call that an agent makes shows here as it happens, to read, cancel or replay.
    </EmptyState>
  )
}

function Counts({ filter, window }: { filter: string; window: Journal<CallRow>['window'] }): ReactNode {
  // Counting a filter reads the whole journal, which is needless when all that matches is at hand.
  const atHand = window && !window.hasOlder && !window.hasNewer ? window.rows.length : undefined
  const live = useHostQuery('calls.list', { filter: LIVE_FILTER, limit: 1 }, { keepPrevious: true }).data
  const enabled = !!filter && atHand === undefined
  const counted = useHostQuery('calls.list', { filter, limit: 1 }, { keepPrevious: true, enabled })
  if (!live) return null
  const matching = atHand ?? (filter ? counted.data?.matching : undefined) ?? live.total
  const total = plural(filter ? Math.max(matching, live.total) : matching, 'call')
  return (
    <>
      <span className="number">{filter ? `${formatCount(matching)} of ${total}` : total}</span>
      {live.matching > 0 && (
        <button type="button" className="link" onClick={() => setFilter(LIVE_FILTER)}>
          {formatCount(live.matching)} in progress
        </button>
      )}
    </>
  )
}

export function CallList(): ReactNode {
  const typed = useCallsView((state) => state.filter)
  const meant = withAutomationIds(typed, useAutomations() ?? [])
  const terms = useMemo(() => parseCallFilter(meant), [meant])
  const filter = terms.length > 0 ? meant.trim() : ''
  const belongs = (call: CallRow): boolean => matchesFilter(call, terms)
  const journal = useJournal({
    key: filter,
    belongs,
    mayChange: ({ status }) => isLive(status),
    list: async (page, signal) => (await askHost('calls.list', { ...page, filter }, signal)).calls,
  })
  useHostTopic('calls', {}, ({ calls, skipped }) => journal.receive(calls, skipped))

  const [selected, select] = useSelected('call')
  const [marked, mark] = useState<ReadonlySet<string>>(new Set())
  const { data: call, error } = useHostValue('call', selected === undefined ? undefined : { id: selected })
  const rows = journal.window?.rows
  const chosen = marked.size > 0 ? (rows ?? []).filter(({ id }) => marked.has(id)) : call ? [call] : []
  const cancellable = chosen.filter(isCancellable).map(({ id }) => id)

  // A link from another view may name a call from long ago.
  const bringIntoSight = useEffectEvent(() => {
    if (!call || !rows || !belongs(call)) return
    if (call.seq < (rows[0]?.seq ?? 0) || (journal.window?.hasNewer && call.seq > (rows.at(-1)?.seq ?? 0)))
      journal.goTo(call.seq)
    else journal.paging.onFollow(false)
  })
  const loaded = rows !== undefined
  useEffect(() => bringIntoSight(), [call?.id, loaded])

  useCommands('Calls', [
    {
      title: 'Cancel the selected calls',
      icon: Ban,
      keys: 'x',
      acts: true,
      enabled: cancellable.length > 0,
      run: () => cancelCalls(cancellable),
    },
    { title: 'Show the calls in progress', icon: Activity, run: () => setFilter(LIVE_FILTER) },
    { title: 'Close the details', icon: X, keys: 'escape', enabled: !!selected, run: () => select(undefined) },
  ])

  return (
    <JournalPage
      journal={journal}
      toolbar={
        <>
          <FilterField value={typed} onChange={setFilter} />
          {marked.size > 0 && <span className="soft number">{formatCount(chosen.length)} selected</span>}
          {marked.size > 0 && cancellable.length > 0 && (
            <CancelButton ids={cancellable} label={`Cancel ${plural(cancellable.length, 'call')}`} />
          )}
        </>
      }
      footer={<Counts filter={filter} window={journal.window} />}
    >
      {(calls) => (
        <Split
          id="calls"
          list={
            <List
              {...journal.paging}
              label="Calls"
              className="calls-list"
              columns="var(--columns)"
              rowHeight={30}
              items={calls}
              keyOf={({ id }) => id}
              header={(inSight) => <CallHeader inSight={inSight} />}
              selected={selected}
              onSelect={select}
              marked={marked}
              onMark={mark}
              empty={<NoCalls filtered={filter !== ''} />}
            >
              {(row, inSight) => <CallCells call={row} inSight={inSight} />}
            </List>
          }
          details={selected && <CallPane call={call} error={error} onClose={() => select(undefined)} />}
        />
      )}
    </JournalPage>
  )
}
