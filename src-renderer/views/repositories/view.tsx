import { Failure } from '@shared/failure'
import type { RepoRow } from '@shared/repos'
import { firstAndRest } from '@shared/sentences'
import { EyeOff, FolderGit2, ListFilter, Network, RefreshCw, TriangleAlert } from 'lucide-react'
import { type ReactNode, useMemo, useRef } from 'react'
import { create } from 'zustand'
import { useHostValue } from '../../api/hooks'
import { useSelected } from '../../entities/navigation'
import { SyncNow, useFreshness, useSyncNow } from '../../entities/project/freshness'
import { useCommands } from '../../ui/commands'
import { Segmented, TextField } from '../../ui/fields'
import { plural, visible } from '../../ui/format'
import { Page, Split } from '../../ui/layout'
import { Bar, EmptyState, ErrorState, Loading } from '../../ui/states'
import { Actions, Progress, type Started } from './actions'
import { Graph } from './graph'
import { ProjectDetails } from './project-details'
import { filterRows, ProjectList } from './project-list'
import './repositories.css'

const SHAPES = { list: 'List', graph: 'Graph' }
const NO_ROWS: RepoRow[] = []

interface ViewState {
  filter: string
  shape: keyof typeof SHAPES
  marked: ReadonlySet<string>
  started?: Started
}

const useViewState = create<ViewState>(() => ({ filter: '', shape: 'list', marked: new Set() }))

function UnresolvedBar({ rows }: { rows: readonly RepoRow[] }): ReactNode {
  const entries = rows.flatMap(({ name, unresolved }) => unresolved.map((wanted) => `${name} depends on "${wanted}"`))
  return (
    entries.length > 0 && (
      <Bar tone="warn" icon={TriangleAlert}>
        <strong>The manifest names what no project is called or provides:</strong> {visible(firstAndRest(entries))}.
      </Bar>
    )
  )
}

function tallyOf(rows: readonly RepoRow[], shown: number): string {
  const counts = {
    'with changes': rows.filter(({ facts }) => facts?.dirty).length,
    ahead: rows.filter(({ facts }) => facts?.ahead).length,
    behind: rows.filter(({ facts }) => facts?.behind).length,
  }
  const all = `${shown < rows.length ? `${shown} of ` : ''}${plural(rows.length, 'project')}`
  return [all, ...Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []))].join(' · ')
}

export function Repositories(): ReactNode {
  const { data: board, error: lost } = useHostValue('repos', {})
  const { filter, shape, marked, started } = useViewState()
  const [selected, select] = useSelected('project')
  const field = useRef<HTMLInputElement>(null)
  const rows = board?.projects ?? NO_ROWS
  const needs = useMemo(() => new Map(rows.map((row) => [row.name, row.needs])), [rows])
  const { shown, error: wrong } = filterRows(rows, filter)
  const chosen = shape === 'list' && marked.size > 0 ? marked : selected === undefined ? undefined : new Set([selected])
  // A filter that is wrong shows every project, but must not act on them all.
  const targets = shown.filter((row) => chosen?.has(row.name) ?? !wrong).map((row) => row.name)
  const row = rows.find(({ name }) => name === selected)
  const hasRemotes = useFreshness().length > 0
  const sync = useSyncNow()
  useCommands('Repositories', [
    { title: 'Sync now', icon: RefreshCw, acts: true, enabled: hasRemotes, run: sync.run },
    { title: 'Filter the projects', icon: ListFilter, keys: '/', run: () => field.current?.select() },
    {
      title: shape === 'list' ? 'Show the dependency graph' : 'Show the list',
      icon: Network,
      keys: 'v',
      run: () => useViewState.setState({ shape: shape === 'list' ? 'graph' : 'list' }),
    },
  ])

  function content(): ReactNode {
    const failure = board?.error ? Failure.from(board.error) : lost
    if (failure) return <ErrorState title="The projects cannot be listed" error={failure} />
    if (!board) return <Loading />
    if (rows.length === 0)
      return (
        <EmptyState icon={FolderGit2} title="This workspace has no projects">
          Clone a repository into its folder, or list some under <code>projects</code> in <code>.meta.yaml</code>.
        </EmptyState>
      )
    const shared = { rows: shown, selected, onSelect: select }
    return (
      <Split
        id="repositories"
        detailsPercent={34}
        list={
          shape === 'list' ? (
            <ProjectList {...shared} marked={marked} onMark={(names) => useViewState.setState({ marked: names })} />
          ) : (
            <Graph {...shared} needs={needs} />
          )
        }
        details={row && <ProjectDetails row={row} needs={needs} onClose={() => select(undefined)} />}
      />
    )
  }

  const toolbar = (
    <>
      <TextField
        hideLabel
        ref={field}
        className="grow"
        icon={ListFilter}
        label="Filter"
        placeholder="A name, or dirty:true AND tag:backend"
        value={filter}
        onChange={(text) => useViewState.setState({ filter: text })}
      />
      <Segmented
        label="Show as"
        options={SHAPES}
        value={shape}
        onChange={(value) => useViewState.setState({ shape: value })}
      />
      {hasRemotes && <SyncNow />}
      <Actions
        projects={targets}
        all={!chosen && targets.length === rows.length}
        onStart={(one) => useViewState.setState({ started: one })}
      />
    </>
  )
  return (
    <Page title="Repositories" toolbar={toolbar} footer={rows.length > 0 && tallyOf(rows, shown.length)}>
      {wrong && (
        <Bar tone="neutral" icon={ListFilter}>
          <strong>{wrong.message}</strong> {wrong.hint}
        </Bar>
      )}
      {board?.watch_problem && (
        <Bar tone="warn" icon={EyeOff}>
          {board.watch_problem}
        </Bar>
      )}
      <UnresolvedBar rows={rows} />
      {started && <Progress started={started} onClose={() => useViewState.setState({ started: undefined })} />}
      {content()}
    </Page>
  )
}
