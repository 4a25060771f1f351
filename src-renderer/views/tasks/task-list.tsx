import type { TaskRow, TaskStatus } from '@shared/tasks'
import { ChevronDown, ChevronRight, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { taskActions } from '../../entities/task/actions'
import { orderActions } from '../../entities/task/order-dialog'
import { TaskName, TaskStatusBadge } from '../../entities/task/status'
import { Cost } from '../../entities/usage/usage'
import { Named } from '../../ui/agent-name'
import { useCommands } from '../../ui/commands'
import { formatCount, plural, visible } from '../../ui/format'
import { List } from '../../ui/list'
import { EmptyState } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { useBoard } from './board'
import type { Line } from './groups'

const HEADER = (
  <>
    <span className="task-cell">Task</span>
    <span>Agent</span>
    <span className="number">Change</span>
    <span className="number">Cost</span>
    <span className="number">Added</span>
    <span className="number">Updated</span>
  </>
)

/** Under these headings, the reason would only repeat the heading on every row. */
const PLAIN: readonly TaskStatus[] = ['proposed', 'queued', 'working', 'landed', 'no_change', 'cancelled']

function Cells({ row }: { row: TaskRow }): ReactNode {
  const { status, why, stuck_behind, agent, launcher, proposed_by, files, usage, created_at, updated_at } = row
  return (
    <>
      <span className="row task-cell">
        <TaskName task={row} />
        {!PLAIN.includes(status) && (
          <span
            className="truncate toned task-reason"
            data-tone={stuck_behind ? 'warn' : 'neutral'}
            title={visible(why)}
          >
            <Named text={stuck_behind ? `Cannot start. ${why}` : why} />
          </span>
        )}
      </span>
      <span className={agent ? 'soft truncate' : 'faint truncate'}>
        <Named text={agent ?? launcher ?? (proposed_by ? `from ${proposed_by}` : '')} />
      </span>
      <span className="faint number">{files > 0 && plural(files, 'file')}</span>
      <span className="faint number">{usage && <Cost usage={usage} />}</span>
      <span className="faint number">
        <RelativeTime at={created_at} />
      </span>
      <span className="faint number">
        <RelativeTime at={updated_at} />
      </span>
    </>
  )
}

function toggle(status: TaskStatus): void {
  const folded = new Set(useBoard.getState().folded)
  if (!folded.delete(status)) folded.add(status)
  useBoard.setState({ folded })
}

export function TaskList({ lines, onOpen }: { lines: Line[]; onOpen: (task: string) => void }): ReactNode {
  const { cursor, marked, folded } = useBoard()
  const current = marked.size > 0 ? undefined : lines.find(({ key }) => key === cursor)?.row
  useCommands('Task', current ? [...taskActions(current), ...orderActions(current)] : [])
  return (
    <List
      activatesOnClick
      label="Tasks"
      className="task-list"
      items={lines}
      keyOf={({ key }) => key}
      columns="minmax(0, 1fr) minmax(6rem, 11%) 4rem 5.5rem 4.75rem 4.75rem"
      header={HEADER}
      selected={cursor}
      onSelect={(key) => useBoard.setState({ cursor: key })}
      onActivate={(line) => (line.row ? onOpen(line.key) : toggle(line.status))}
      marked={marked}
      onMark={(keys) => useBoard.setState({ marked: keys })}
      empty={<EmptyState icon={SearchX} title="No task matches" />}
    >
      {(line) =>
        line.row ? (
          <Cells row={line.row} />
        ) : (
          <span className="row task-group">
            {folded.has(line.status) ? <ChevronRight role="img" aria-label="Folded" /> : <ChevronDown />}
            <TaskStatusBadge bare status={line.status} />
            <span className="faint number">{formatCount(line.count)}</span>
          </span>
        )
      }
    </List>
  )
}
