import type { LaunchView } from '@shared/launches'
import { Play, ShieldCheck, Square, SquareTerminal, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useHostCommand } from '../../api/hooks'
import { StopDialog } from '../../entities/launch/launch-actions'
import { openLaunchDialog } from '../../entities/launch/launch-dialog'
import { isInteractive, LaunchStatus, useLaunches } from '../../entities/launch/launch-state'
import { openMcpServers } from '../../entities/launch/mcp-servers'
import { useNeedyLaunches } from '../../entities/launch/needs'
import { useSelected } from '../../entities/navigation'
import { TerminalPane } from '../../entities/terminal/terminal-pane'
import { Badge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { openDialog } from '../../ui/dialog'
import { Segmented } from '../../ui/fields'
import { visible } from '../../ui/format'
import { Page, Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { EmptyState, Loaded } from '../../ui/states'

const LAYOUTS = { one: 'One', grid: 'Grid' }
// More terminals than this are too small to read, and each is as costly to draw as a whole view.
const MOST_IN_GRID = 9

/** A row stays in its place while its program runs, whatever its state. */
function inOrder(launches: LaunchView[]): LaunchView[] {
  const exited = launches.filter(({ state }) => state === 'exited').toSorted((a, b) => b.at - a.at)
  return [...launches.filter(({ state }) => state !== 'exited'), ...exited]
}

function Grid({ launches }: { launches: LaunchView[] }): ReactNode {
  const columns = Math.ceil(Math.sqrt(launches.length))
  return (
    <div className="terminal-grid" style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}>
      {launches.map((launch) => (
        <TerminalPane key={launch.launch} launch={launch} />
      ))}
    </div>
  )
}

function Launches({ launches, grid }: { launches: LaunchView[]; grid: boolean }): ReactNode {
  const [selected, select] = useSelected('terminal')
  const [marked, setMarked] = useState<ReadonlySet<string>>(new Set())
  const current = launches.find(({ launch }) => launch === selected) ?? launches[0]
  const picked = launches.filter(({ launch }) => marked.has(launch))
  const several = (
    picked.length > 1 ? picked : grid ? launches.filter((one) => isInteractive(one) || one === current) : []
  ).slice(0, MOST_IN_GRID)
  // The arrows must go on moving through the list, so a terminal takes the focus only when the list does not have it.
  const [browsing, setBrowsing] = useState(false)
  const list = (
    <div className="fill" onKeyDownCapture={() => setBrowsing(true)} onPointerDownCapture={() => setBrowsing(false)}>
      <List
        label="Terminals"
        items={launches}
        keyOf={({ launch }) => launch}
        rowHeight={52}
        selected={current?.launch}
        onSelect={select}
        onActivate={() => setBrowsing(false)}
        marked={marked}
        onMark={setMarked}
      >
        {(launch) => (
          <div className="grow launch-row">
            <span className="row">
              <strong className="grow truncate">{launch.agent ?? launch.launcher}</strong>
              <LaunchStatus bare launch={launch} />
            </span>
            <span className="truncate soft">{visible(launch.title)}</span>
          </div>
        )}
      </List>
    </div>
  )
  const one = current && <TerminalPane key={current.launch} launch={current} focused={!browsing} />
  return (
    <Split
      id="terminals"
      detailsPercent={76}
      list={list}
      details={several.length > 1 ? <Grid launches={several} /> : one}
    />
  )
}

export function Terminals(): ReactNode {
  const query = useLaunches({ fresh: true })
  const [layout, setLayout] = useState<'one' | 'grid'>('one')
  const dismiss = useHostCommand('launches.dismiss')
  const launches = inOrder(query.data?.launches ?? [])
  const live = launches.filter(({ state }) => state !== 'exited')
  const queued = live.filter(({ state }) => state === 'queued').length
  const exited = launches.slice(live.length)
  // Dismissing would give up a conversation that waits to be resumed.
  const finished = exited.filter(({ need }) => need !== 'resume').map(({ launch }) => launch)
  const dismissAll = (): void => dismiss.mutate({ launches: finished })
  const stopAll = (): void => openDialog(<StopDialog launches={live} />)
  useCommands('Terminals', [
    { title: 'Stop every agent in a terminal…', icon: Square, acts: true, enabled: live.length > 0, run: stopAll },
    {
      title: 'Dismiss those that have exited',
      icon: Trash2,
      acts: true,
      enabled: finished.length > 0,
      run: dismissAll,
    },
  ])
  const start = (
    <Button acts variant="primary" icon={Play} onClick={openLaunchDialog}>
      Start an agent
    </Button>
  )
  const toolbar = launches.length > 0 && (
    <>
      <Segmented label="Layout" value={layout} options={LAYOUTS} onChange={setLayout} />
      <span className="grow" />
      <Button acts variant="ghost" disabled={finished.length === 0} onClick={dismissAll}>
        Dismiss exited
      </Button>
      <Button acts variant="ghost" disabled={live.length === 0} onClick={stopAll}>
        Stop all
      </Button>
      {start}
    </>
  )
  const footer = launches.length > 0 && (
    <>
      <span className="grow">
        {live.length - queued} running, {queued} queued, {exited.length} exited. At most {query.data?.at_once} work
        together.
      </span>
      <span>F6 leaves a terminal</span>
    </>
  )
  return (
    <Page title="Terminals" toolbar={toolbar} footer={footer}>
      <Loaded query={query}>
        {() =>
          launches.length > 0 ? (
            <Launches launches={launches} grid={layout === 'grid'} />
          ) : (
            <EmptyState icon={SquareTerminal} title="No agent has been started here" action={start}>
              Give Claude Code, Codex, Gemini CLI, OpenCode or a command of your own a task. It works in its own
              worktree, and you can watch it and type to it here.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  )
}

export function WaitingCount(): ReactNode {
  const count = useNeedyLaunches().length
  return (
    count > 0 && (
      <Badge tone="warn" title="Agents that need you">
        {count}
      </Badge>
    )
  )
}

export function TerminalCommands(): ReactNode {
  useCommands(APP_GROUPS.swarm, [
    { title: 'Start an agent…', icon: Play, keys: 'shift+n', acts: true, run: openLaunchDialog },
    { title: "Review the workspace's MCP servers…", icon: ShieldCheck, run: openMcpServers },
  ])
  return null
}
