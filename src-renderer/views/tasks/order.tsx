import type { TaskRow } from '@shared/tasks'
import { Waypoints } from 'lucide-react'
import type { ReactNode } from 'react'
import { chainsOf, OrderGraph } from '../../entities/task/order-graph'
import { TaskName, TaskStatusBadge } from '../../entities/task/status'
import { StatusBadge } from '../../ui/badge'
import { plural, visible } from '../../ui/format'
import { Scroll } from '../../ui/layout'
import { EmptyState } from '../../ui/states'
import { useBoard, useTaskMatcher } from './board'

const NODE = { width: 13.5, height: 3, columnGap: 2.5, rowGap: 0.625 }
// No further order is drawn once this many tasks are.
const ENOUGH_DRAWN = 300

function Node({ row, onOpen }: { row: TaskRow; onOpen: (task: string) => void }): ReactNode {
  return (
    <button type="button" title={visible(row.why)} onClick={() => onOpen(row.task)}>
      <TaskName task={row} />
      {row.stuck_behind ? (
        <StatusBadge bare status="blocked" tone="warn" label="Behind one that did not land" />
      ) : (
        <TaskStatusBadge bare status={row.status} />
      )}
    </button>
  )
}

/** Each set of tasks that wait for one another, the newest first. */
export function Order({ rows, onOpen }: { rows: TaskRow[]; onOpen: (task: string) => void }): ReactNode {
  const filter = useBoard((board) => board.filter)
  const matches = useTaskMatcher(filter)
  const byId = new Map(rows.map((row) => [row.task, row]))
  const chains = chainsOf(rows.toReversed())
    .map((chain) => ({ chain, members: [...chain.keys()].flatMap((task) => byId.get(task) ?? []) }))
    .filter(({ members }) => members.some(matches))
    .reverse()
  if (chains.length === 0) {
    return (
      <EmptyState icon={Waypoints} title={filter ? 'No task in an order matches' : 'No task comes after another'}>
        Say what a task comes after when you add it, or with Shift+O in the list. It starts when those tasks have
        landed.
      </EmptyState>
    )
  }
  const drawn: typeof chains = []
  let count = 0
  for (const each of chains) {
    if (count < ENOUGH_DRAWN) drawn.push(each)
    count += each.members.length
  }
  return (
    <Scroll label="The order of tasks">
      <p className="faint">Each task starts when those that lead to it from the left have landed.</p>
      {drawn.map(({ chain, members }) => (
        <OrderGraph key={members[0]?.task} chain={chain} size={NODE}>
          {(task) => {
            const row = byId.get(task)
            return row && <Node row={row} onOpen={onOpen} />
          }}
        </OrderGraph>
      ))}
      {chains.length > drawn.length && (
        <p className="faint">The filter finds tasks in {plural(chains.length - drawn.length, 'older order')}.</p>
      )}
    </Scroll>
  )
}
