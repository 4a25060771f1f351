import type { Permission } from '@shared/steering'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { Named } from '../../ui/agent-name'
import { visible } from '../../ui/format'
import { List } from '../../ui/list'
import { RelativeTime } from '../../ui/time'
import { useSelected } from '../navigation'
import { PermissionRequest, useEnding } from './request'

const ROW_HEIGHT = 50
// Half a row shows that there are more.
const ROWS_IN_SIGHT = 6.5

function Row({ request, isOpen }: { request: Permission; isOpen: boolean }): ReactNode {
  const ending = useEnding(request)
  return (
    <div className="grow two-lines">
      <strong className={isOpen ? 'truncate permission-open' : 'truncate'}>
        <Named text={request.agent} />
      </strong>
      <span className="faint permission-age">{ending ?? <RelativeTime at={request.asked_at} />}</span>
      <span className="soft truncate permission-summary">{visible(request.summary)}</span>
    </div>
  )
}

/**
 * The waiting requests, with one of them open. Only the operator opens another: a request that has ended stays open,
 * so that a late key or click cannot answer a request that nobody has read.
 */
export function PermissionInbox({ requests }: { requests: Permission[] }): ReactNode {
  const [selected, select] = useSelected('permission')
  const [kept, keep] = useState<Permission>()
  const open = requests.find(({ permission }) => permission === selected) ?? kept ?? requests[0]
  if (open !== kept) keep(open)
  const card = useRef<HTMLDivElement>(null)
  const keyed = open?.permission === selected
  useEffect(() => {
    if (keyed) card.current?.querySelector<HTMLElement>('[role=grid]')?.focus()
  }, [keyed, selected])
  if (!open) return null

  const others = requests.filter(({ permission }) => permission !== open.permission)
  const rows = others.length < requests.length ? requests : [...requests, open].sort((a, b) => a.asked_at - b.asked_at)
  const next = others.find(({ asked_at }) => asked_at >= open.asked_at) ?? others[0]
  const minHeight = `${(Math.min(rows.length, ROWS_IN_SIGHT) * ROW_HEIGHT) / 16}rem`
  return (
    <div ref={card} className="card permission-inbox" style={{ minHeight }}>
      <List
        label="Permission requests"
        className="ruled"
        items={rows}
        keyOf={({ permission }) => permission}
        rowHeight={ROW_HEIGHT}
        selected={keyed ? selected : undefined}
        onSelect={select}
      >
        {(request) => <Row request={request} isOpen={request.permission === open.permission} />}
      </List>
      <PermissionRequest
        key={open.permission}
        request={open}
        keyed={keyed}
        onNext={next && (() => select(next.permission))}
      />
    </div>
  )
}
