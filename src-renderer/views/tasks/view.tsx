import type { TaskRow } from '@shared/tasks'
import { Ellipsis, Plus, ShieldCheck } from 'lucide-react'
import { type ReactNode, useDeferredValue, useMemo } from 'react'
import { useLaunches } from '../../entities/launch/launch-state'
import { openMcpServers } from '../../entities/launch/mcp-servers'
import { showWholeView, useNavigation, useSelected } from '../../entities/navigation'
import { openAddDialog } from '../../entities/task/add/add-dialog'
import { NoAgents } from '../../entities/task/no-agents'
import { useAllTasks } from '../../entities/task/rows'
import { TotalUsage } from '../../entities/usage/usage'
import { ActionButtons } from '../../ui/actions'
import { Button, IconButton } from '../../ui/button'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { Segmented } from '../../ui/fields'
import { FilterField } from '../../ui/filter-field'
import { formatCount, plural } from '../../ui/format'
import { Page } from '../../ui/layout'
import { Menu } from '../../ui/menu'
import { ErrorState, Loading } from '../../ui/states'
import { useBoard, useTaskMatcher } from './board'
import { markedActions, useProgramActions } from './bulk-actions'
import { linesOf } from './groups'
import { OpenedTask, OpenedTerminal } from './opened'
import { Order } from './order'
import { TaskList } from './task-list'
import './tasks.css'
import { Terminals } from './terminals'

/** Each is a view with an address of its own. */
const LAYOUTS = { tasks: 'List', order: 'Order', terminals: 'Terminals' }
type Layout = keyof typeof LAYOUTS
const NONE: TaskRow[] = []

function Toolbar({ layout, rows, marked }: { layout: Layout; rows: TaskRow[]; marked: TaskRow[] }): ReactNode {
  const filter = useBoard((board) => board.filter)
  const programs = useProgramActions(rows)
  const onMarked = markedActions(marked)
  useCommands('Tasks', [...onMarked, ...programs])
  const items = programs.map(({ title, enabled, ...action }) => ({ ...action, label: title, disabled: !enabled }))
  return (
    <>
      <Segmented label="Layout" value={layout} options={LAYOUTS} onChange={showWholeView} />
      <ActionButtons actions={onMarked} />
      <span className="grow" />
      <FilterField
        view="Tasks"
        placeholder="Title, key, status or agent"
        value={filter}
        onChange={(typed) => useBoard.setState({ filter: typed })}
      />
      <Menu items={items}>
        <IconButton icon={Ellipsis} label="More actions" />
      </Menu>
      <Button acts variant="primary" icon={Plus} onClick={openAddDialog}>
        Add tasks
      </Button>
    </>
  )
}

export function Tasks(): ReactNode {
  const layout = useNavigation(({ view }) => (view === 'order' || view === 'terminals' ? view : 'tasks'))
  const [task, select] = useSelected('task', layout)
  const [terminal] = useSelected('terminal', layout)
  const { filter, folded, marked } = useBoard()
  const { rows: newest, error } = useAllTasks()
  // News of tasks is drawn in slices, which give way to keys and clicks.
  const all = useDeferredValue(newest)
  const atOnce = useLaunches().data?.at_once
  const rows = all ?? NONE
  const matches = useTaskMatcher(filter)
  const shown = useMemo(() => (filter ? rows.filter(matches) : rows), [rows, filter, matches])
  const lines = useMemo(() => linesOf(shown, folded), [shown, folded])
  const open = (chosen: string | undefined): void => {
    useBoard.setState(({ cursor }) => ({ cursor: chosen ?? task ?? cursor }))
    select(chosen, { remember: chosen === undefined || task === undefined })
  }

  if (task ?? terminal) {
    const listed = lines.flatMap(({ row }) => row?.task ?? [])
    if (task) return <OpenedTask task={task} listed={listed} onOpen={open} />
    if (terminal) return <OpenedTerminal id={terminal} listed={listed} onOpen={open} />
  }
  const picked = shown.filter((row) => marked.has(row.task))
  const footer = rows.length > 0 && (
    <>
      <span>
        {filter && `${formatCount(shown.length)} of `}
        {plural(rows.length, 'task')}
        {picked.length > 0 && `, ${formatCount(picked.length)} marked`}
      </span>
      {atOnce && <span>At most {atOnce} work together</span>}
      <TotalUsage />
      <span className="grow" />
      {layout === 'terminals' && <span>F6 leaves a terminal</span>}
    </>
  )
  const content = (): ReactNode => {
    if (error) return <ErrorState error={error} />
    if (!all) return <Loading />
    if (layout === 'terminals') return <Terminals rows={shown} />
    if (rows.length === 0) return <NoAgents title="No tasks yet" />
    return layout === 'order' ? <Order rows={rows} onOpen={open} /> : <TaskList lines={lines} onOpen={open} />
  }
  const isBlank = rows.length === 0 && layout !== 'terminals'
  return (
    <Page title="Tasks" toolbar={!isBlank && <Toolbar layout={layout} rows={rows} marked={picked} />} footer={footer}>
      {content()}
    </Page>
  )
}

export function TaskCommands(): ReactNode {
  useCommands(APP_GROUPS.swarm, [
    { title: 'Add tasks…', icon: Plus, keys: 'shift+n', acts: true, run: openAddDialog },
    { title: "Review the workspace's MCP servers…", icon: ShieldCheck, run: openMcpServers },
  ])
  return null
}
