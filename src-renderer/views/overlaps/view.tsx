import type { OverlapPair } from '@shared/api/overlaps'
import { isAgentHere } from '@shared/events'
import { Blend, X } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { useHostQuery } from '../../api/hooks'
import { isLiveSession, useSessions } from '../../entities/agent/roster'
import { useSelected } from '../../entities/navigation'
import { LevelBadge } from '../../entities/notice/notice-line'
import { Named } from '../../ui/agent-name'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { Switch } from '../../ui/fields'
import { plural, visible } from '../../ui/format'
import { Page, Scroll, Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { Callout, EmptyState, Loaded } from '../../ui/states'
import { FileTree } from './file-tree'
import './overlaps.css'
import { isTold, pairKey, pairNames, pairPaths, pairSentence, worstPaths } from './pair'
import { PairDetails } from './pair-details'
import { HotFiles, touches, WhoIsIn } from './places'
import { buildTree } from './tree'

const PAIR_HEIGHT = 50
const LARGE_SWARM = 50

function PairRow({ pair }: { pair: OverlapPair }): ReactNode {
  const agents = pair.sides.filter(({ agent }) => isAgentHere(agent))
  const untold = agents.filter((side) => !isTold(side))
  const told =
    untold.length === 2
      ? 'neither told'
      : untold[0]
        ? `${untold[0].agent} not told`
        : agents.length === 2
          ? 'both told'
          : 'told'
  const about = pair.level === 'possible_duplicate' ? pair.sides[0].title : worstPaths(pair).join(', ')
  return (
    <div className="grow two-lines" title={visible(pairSentence(pair))}>
      <span className="truncate">
        <Named text={pairNames(pair)} />
      </span>
      <LevelBadge bare level={pair.level} />
      <span className="faint truncate">{visible(about)}</span>
      <span className={untold.length > 0 && pair.level !== 'near' ? undefined : 'faint'}>
        <Named text={told} />
      </span>
    </div>
  )
}

export function Overlaps(): ReactNode {
  const [selected, select] = useSelected('overlap')
  const [path, setPath] = useState<string>()
  const [near, setNear] = useState(false)
  const query = useHostQuery('overlaps.list', { near }, { keepPrevious: true })
  const all = useSessions().data
  const sessions = useMemo(() => all?.filter(isLiveSession) ?? [], [all])
  const pairs = query.data?.pairs
  const tree = useMemo(() => buildTree(sessions, pairs ?? []), [sessions, pairs])
  const shown = pairs?.filter((pair) => path === undefined || touches(pairPaths(pair), path)) ?? []
  const pair = pairs?.find((each) => pairKey(each) === selected)
  useCommands('Overlaps', [
    { title: `${near ? 'Hide' : 'Show'} work in the same folder`, keys: 'n', run: () => setNear(!near) },
  ])

  const toolbar = (
    <>
      {path !== undefined && (
        <Button
          small
          className="overlaps-path"
          title="Show the overlaps of every path"
          onClick={() => setPath(undefined)}
        >
          <span className="mono truncate">{visible(path)}</span>
          <X />
        </Button>
      )}
      <span className="grow" />
      <Switch label="Same folder too" checked={near} onChange={setNear} />
    </>
  )
  const choosePath = (chosen: string | undefined): void => {
    setPath(chosen)
    select(undefined)
  }
  const list = (
    <>
      <div className="overlaps-pairs" style={{ height: `${(Math.max(1, pairs?.length ?? 0) * PAIR_HEIGHT) / 16}rem` }}>
        <List
          label="Overlaps"
          className="ruled"
          items={shown}
          keyOf={pairKey}
          rowHeight={PAIR_HEIGHT}
          selected={selected}
          onSelect={select}
          empty={
            <p className="faint overlaps-none">
              No {path === undefined ? 'two sessions overlap' : 'pair overlaps here'}.
            </p>
          }
        >
          {(each) => <PairRow pair={each} />}
        </List>
      </div>
      <FileTree root={tree} large={sessions.length > LARGE_SWARM} selected={path} onSelect={choosePath} />
    </>
  )
  const nobody = (
    <EmptyState icon={Blend} title="Nobody is at work">
      While agents have tasks, this shows who is in which file, and where their work meets.
    </EmptyState>
  )
  const details = pair ? (
    <PairDetails pair={pair} onClose={() => select(undefined)} />
  ) : (
    <Scroll label="Files">
      {selected && <Callout tone="ok">That overlap has gone.</Callout>}
      {path !== undefined && <WhoIsIn path={path} sessions={sessions} />}
      <HotFiles />
    </Scroll>
  )
  const footer = `${query.data?.truncated ? 'The highest ' : ''}${plural(pairs?.length ?? 0, 'overlap')} among ${plural(sessions.length, 'live session')}`
  return (
    <Page title="Overlaps" toolbar={toolbar} footer={footer}>
      <Loaded query={query}>
        {() => <Split id="overlaps" detailsPercent={66} list={sessions.length > 0 ? list : nobody} details={details} />}
      </Loaded>
    </Page>
  )
}
