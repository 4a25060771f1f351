import type { LaunchView } from '@shared/launches'
import type { TaskRow } from '@shared/tasks'
import { SquareTerminal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { isInteractive, useLaunches } from '../../entities/launch/launch-state'
import { TerminalPane } from '../../entities/terminal/terminal-pane'
import { plural } from '../../ui/format'
import { Bar, EmptyState } from '../../ui/states'
import { useBoard } from './board'

// More terminals than this are too small to read, and each is as costly to draw as a whole view.
const MOST_IN_GRID = 9

/** A terminal keeps its place when its program exits, so that keys that are being typed go nowhere else. */
function Grid({ launches }: { launches: LaunchView[] }): ReactNode {
  const [placed, place] = useState<string[]>([])
  const [typedIn, setTypedIn] = useState<string>()
  const byId = new Map(launches.map((launch) => [launch.launch, launch]))
  const unplaced = launches.filter((launch) => isInteractive(launch) && !placed.includes(launch.launch))
  const [next] = unplaced
  const free =
    placed.length < MOST_IN_GRID
      ? placed.length
      : placed.findIndex((id) => id !== typedIn && (byId.get(id)?.state ?? 'exited') === 'exited')
  if (next && free >= 0) place(placed.toSpliced(free, 1, next.launch))

  const shown = placed.flatMap((id) => byId.get(id) ?? [])
  if (shown.length === 0) {
    return (
      <EmptyState icon={SquareTerminal} title="No terminal is running">
        The terminals of working tasks appear here, side by side. An ended task keeps its terminal on its own screen.
      </EmptyState>
    )
  }
  const columns = Math.ceil(Math.sqrt(shown.length))
  return (
    <>
      {unplaced.length > 0 && (
        <Bar tone="neutral" icon={SquareTerminal}>
          There is no room for {plural(unplaced.length, 'more terminal')}. Choose with the filter, or mark tasks in the
          list.
        </Bar>
      )}
      <div className="terminal-grid" style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}>
        {shown.map((launch) => (
          <div key={launch.launch} className="fill" onFocus={() => setTypedIn(launch.launch)}>
            <TerminalPane launch={launch} />
          </div>
        ))}
      </div>
    </>
  )
}

/** The running terminals of the marked tasks, or else of those that pass the filter. */
export function Terminals({ rows }: { rows: TaskRow[] }): ReactNode {
  const { filter, marked } = useBoard()
  const launches = useLaunches({ fresh: true }).data?.launches ?? []
  const chosen = new Set(rows.filter(({ task }) => marked.size === 0 || marked.has(task)).map(({ launch }) => launch))
  const narrowed = filter !== '' || marked.size > 0
  return <Grid key={filter} launches={launches.filter(({ launch }) => !narrowed || chosen.has(launch))} />
}
