import type { TaskStatus } from '@shared/tasks'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { showWholeView } from '../../entities/navigation'
import { Button } from '../../ui/button'
import { formatCount } from '../../ui/format'

const UNDER_WAY: TaskStatus[] = ['working', 'waiting', 'queued', 'blocked']

/** The tasks that have neither ended nor need the operator, which the rest of the Overview leaves out. */
export function UnderWay(): ReactNode {
  const counts = useHostQuery('attention.status', {}).data?.counts ?? {}
  const parts = UNDER_WAY.flatMap((status) => (counts[status] ? `${formatCount(counts[status])} ${status}` : []))
  return (
    parts.length > 0 && (
      <Button variant="ghost" onClick={() => showWholeView('tasks')}>
        Tasks: {parts.join(', ')}
      </Button>
    )
  )
}
