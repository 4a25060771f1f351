import { useMutation } from '@tanstack/react-query'
import { ChartNoAxesGantt, ChevronLeft, ChevronRight, Download, FolderOpen, SkipForward } from 'lucide-react'
import { type ReactNode, useDeferredValue, useMemo } from 'react'
import { create } from 'zustand'
import { useConnection } from '../../api/connection'
import { chooseRun, exportRun } from '../../entities/exported-run'
import { Dot } from '../../ui/badge'
import { Button, IconButton } from '../../ui/button'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { Segmented } from '../../ui/fields'
import { FilterField, useMatcher } from '../../ui/filter-field'
import { plural } from '../../ui/format'
import { Page, Split } from '../../ui/layout'
import { EmptyState, ErrorState, Loading } from '../../ui/states'
import { toastError } from '../../ui/toast'
import { axisOf } from './axis'
import { Chart } from './chart'
import { buildLanes } from './lanes'
import { MomentPanel } from './moment-panel'
import './timeline.css'
import { type Log, useLog } from './use-log'

const SPAN_MS = { All: Infinity, '1 h': 3_600_000, '5 min': 300_000, '30 s': 30_000 }
const SPANS = { All: 'All', '1 h': '1 h', '5 min': '5 min', '30 s': '30 s' }
const LEGEND = {
  ok: 'landed',
  warn: 'stopped or waiting',
  danger: 'conflict or failure',
  info: 'notice or message',
} as const

/** A moment in the past. `end` holds the axis still while new events come. */
interface Cursor {
  seq: number
  at: number
  end: number
}

interface Place {
  cursor?: Cursor
  span: keyof typeof SPAN_MS
  agent?: string
  filter: string
  /** Where each stretch that was gone back to ends. */
  ends: number[]
}

/** Kept while another view is shown, until the window turns to another host or run. */
const usePlace = create<Place>(() => ({ span: 'All', filter: '', ends: [] }))
useConnection.subscribe(({ wasConnected }) => wasConnected || usePlace.setState(usePlace.getInitialState(), true))

const setCursor = (cursor: Cursor | undefined): void => usePlace.setState({ cursor })
const setAgent = (agent: string | undefined): void => usePlace.setState({ agent })
const everyone = (): void => setAgent(undefined)
const setEnds = (ends: number[]): void => usePlace.setState({ ends, cursor: undefined })

function useExport(): { run: () => void; busy: boolean } {
  const { mutate, isPending } = useMutation({ mutationFn: exportRun, onError: (error) => toastError(error) })
  return { run: () => mutate(), busy: isPending }
}

function RunButtons(): ReactNode {
  const { run, busy } = useExport()
  return (
    <>
      <Button icon={FolderOpen} onClick={chooseRun}>
        Open a run
      </Button>
      <Button acts icon={Download} busy={busy} onClick={run}>
        Export
      </Button>
    </>
  )
}

function Lanes({ log: { happenings, standing }, paging }: { log: Log; paging: ReactNode }): ReactNode {
  const { cursor, span, agent, filter } = usePlace()
  const all = useMemo(() => standing.concat(happenings), [standing, happenings])
  const lanes = useMemo(() => buildLanes(all), [all])
  const followed = lanes.find((lane) => lane.agent === agent)?.happenings ?? all
  const last = happenings.at(-1)?.at ?? 0
  const end = Math.max(cursor?.end ?? last, happenings[0]?.at ?? 0)
  const axis = axisOf({ from: happenings[0]?.at ?? 0, to: end }, SPAN_MS[span], cursor?.at)
  // The playhead keeps up with the pointer, and the fold follows as fast as it can.
  const folded = useDeferredValue(cursor)

  const scrub = (at: number): void =>
    setCursor({ seq: happenings.findLast((each) => each.at <= at)?.seq ?? standing.at(-1)?.seq ?? 0, at, end })
  const step = (events: number): void => {
    const index = followed.findLastIndex(({ seq }) => seq <= (cursor?.seq ?? Infinity)) + events
    const next = followed[Math.max(0, index)]
    if (next && standing.includes(next)) return
    setCursor(next && { seq: next.seq, at: next.at, end: Math.max(end, next.at) })
  }
  const previous = { title: 'Previous event', icon: ChevronLeft, keys: 'arrowleft', run: () => step(-1) }
  const next = { title: 'Next event', icon: ChevronRight, keys: 'arrowright', enabled: !!cursor, run: () => step(1) }
  const toEnd = {
    title: 'Go to the end',
    icon: SkipForward,
    keys: 'l',
    enabled: !!cursor,
    run: () => setCursor(undefined),
  }
  useCommands('Timeline', [previous, next, toEnd])

  const toolbar = (
    <>
      <Segmented
        label="Time in sight"
        value={span}
        options={SPANS}
        onChange={(chosen) => usePlace.setState({ span: chosen })}
      />
      {[{ ...previous, enabled: true }, next, toEnd].map(({ title, icon, keys, enabled, run }) => (
        <IconButton key={title} label={title} icon={icon} keys={keys} disabled={!enabled} onClick={run} />
      ))}
      <span className="grow" />
      <FilterField
        view="Timeline"
        placeholder="Agent"
        value={filter}
        onChange={(typed) => usePlace.setState({ filter: typed })}
      />
      <RunButtons />
    </>
  )
  const footer = (
    <>
      <span>{plural(happenings.length, 'event')}</span>
      {paging}
      <span className="grow" />
      {(['ok', 'warn', 'danger', 'info'] as const).map((tone) => (
        <span key={tone} className="row">
          <Dot tone={tone} />
          {LEGEND[tone]}
        </span>
      ))}
    </>
  )
  const matches = useMatcher(filter)
  const shown = lanes.filter((lane) => matches([lane.agent]))
  return (
    <Page title="Timeline" toolbar={toolbar} footer={footer}>
      <Split
        id="timeline"
        detailsPercent={34}
        list={
          <Chart
            lanes={shown}
            axis={axis}
            at={cursor?.at ?? last}
            onScrub={scrub}
            onStep={step}
            selected={agent}
            onSelect={setAgent}
          />
        }
        details={
          <MomentPanel log={followed} agent={agent} seq={folded?.seq ?? Infinity} at={folded?.at} onClose={everyone} />
        }
      />
    </Page>
  )
}

export function Timeline(): ReactNode {
  const ends = usePlace((place) => place.ends)
  const { log, error } = useLog(ends.at(-1))
  const first = log?.happenings[0]
  if (first) {
    const paging = (
      <>
        {log.hasEarlier && (
          <Button small variant="ghost" onClick={() => setEnds([...ends, first.seq - 1])}>
            Earlier events
          </Button>
        )}
        {ends.length > 0 && (
          <Button small variant="ghost" onClick={() => setEnds(ends.slice(0, -1))}>
            Later events
          </Button>
        )}
      </>
    )
    return <Lanes log={log} paging={paging} />
  }
  return (
    <Page title="Timeline">
      {log ? (
        <EmptyState icon={ChartNoAxesGantt} title="Nothing has happened yet" action={<RunButtons />}>
          Each agent gets a lane here. Drag along it to see the state of the swarm at any moment.
        </EmptyState>
      ) : error ? (
        <ErrorState error={error} />
      ) : (
        <Loading />
      )}
    </Page>
  )
}

export function RunCommands(): ReactNode {
  const { run, busy } = useExport()
  useCommands(APP_GROUPS.swarm, [
    { id: 'export-run', title: 'Export this run…', icon: Download, acts: true, enabled: !busy, run },
    { title: 'Open an exported run…', icon: FolderOpen, run: chooseRun },
  ])
  return null
}
