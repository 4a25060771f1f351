import type { TaskRow } from '@shared/tasks'
import { Waypoints } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import type { Action } from '../../ui/actions'
import { FormDialog, openDialog } from '../../ui/dialog'
import { AfterList } from './after-picker'
import { useCandidates } from './rows'
import { nameOf } from './status'

function OrderDialog({ row }: { row: TaskRow }): ReactNode {
  const [after, setAfter] = useState(row.after)
  const candidates = useCandidates(row.after).filter(({ task }) => task !== row.task)
  return (
    <FormDialog
      title={`What does “${nameOf(row)}” come after?`}
      description="It starts when every task that you tick has landed."
      action="Save"
      onSubmit={() => askHost('tasks.order', { task: row.task, after })}
    >
      <AfterList candidates={candidates} after={after} onChange={setAfter} />
    </FormDialog>
  )
}

/** Only a task that has not started can be put after others. */
export function orderActions(row: TaskRow): Action[] {
  if (row.session !== undefined || !['proposed', 'blocked', 'queued'].includes(row.status)) return []
  return [
    {
      title: 'Comes after…',
      icon: Waypoints,
      keys: 'shift+o',
      acts: true,
      run: () => openDialog(<OrderDialog row={row} />),
    },
  ]
}
