import type { Permission } from '@shared/steering'
import { CircleCheck } from 'lucide-react'
import type { MouseEvent, ReactNode } from 'react'
import { useSelected } from '../../entities/navigation'
import { PermissionInbox } from '../../entities/permission/inbox'
import { ActionButtons } from '../../ui/actions'
import { Badge, StatusBadge } from '../../ui/badge'
import { useCommands } from '../../ui/commands'
import { formatCount, visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { List } from '../../ui/list'
import { RelativeTime } from '../../ui/time'
import type { Attention } from './attention'

const ROW_HEIGHT = 50
// Half a row shows that there are more.
const ROWS_IN_SIGHT = 5.5

function AttentionList({ items }: { items: Attention[] }): ReactNode {
  const [selected, select] = useSelected('attention')
  useCommands('Overview', items.find(({ key }) => key === selected)?.actions ?? [])
  return (
    <div
      className="card needs-you"
      style={{ height: `${(Math.min(items.length, ROWS_IN_SIGHT) * ROW_HEIGHT) / 16}rem` }}
    >
      <List
        label="Needs you"
        className="ruled"
        items={items}
        keyOf={({ key }) => key}
        rowHeight={ROW_HEIGHT}
        columns="6.25rem minmax(0, 1fr) auto"
        selected={selected}
        onSelect={select}
        onActivate={({ show }) => show()}
      >
        {({ status, sentence, detail, at, show, actions }) => (
          <>
            <StatusBadge bare status={status} tone={status === 'stuck' ? 'warn' : undefined} />
            <div>
              <button type="button" className="truncate needs-you-sentence" title={visible(sentence)} onClick={show}>
                {visible(sentence)}
              </button>
              <p className="faint byline">
                {detail && <span className="truncate">{visible(detail)}</span>}
                <RelativeTime at={at} />
              </p>
            </div>
            <div className="row">
              <ActionButtons small actions={actions} />
            </div>
          </>
        )}
      </List>
    </div>
  )
}

/** A settled item leaves, so the second click of a double click would meet the button of the item below. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation()
}

export function NeedsYou({ requests, items }: { requests: Permission[]; items: Attention[] }): ReactNode {
  const count = requests.length + items.length
  if (count === 0) {
    return (
      <p className="card row all-clear" data-tone="ok">
        <CircleCheck className="toned" />
        <strong>Nothing needs you.</strong>
        <span className="faint truncate">Requests for permission, stops, conflicts and failures appear here.</span>
      </p>
    )
  }
  const title = (
    <span className="row">
      Needs you <Badge tone="warn">{formatCount(count)}</Badge>
    </span>
  )
  return (
    <div onClickCapture={dropSecondClick}>
      <Section title={title}>
        {requests.length > 0 && <PermissionInbox requests={requests} />}
        {items.length > 0 && <AttentionList items={items} />}
      </Section>
    </div>
  )
}
