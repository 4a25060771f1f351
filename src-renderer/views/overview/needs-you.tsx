import type { Attention, AttentionKind } from '@shared/attention'
import { CircleCheck } from 'lucide-react'
import type { MouseEvent, ReactNode } from 'react'
import { useSelected } from '../../entities/navigation'
import { PermissionInbox } from '../../entities/permission/inbox'
import { usePermissions } from '../../entities/permission/request'
import { ActionButtons } from '../../ui/actions'
import { Named } from '../../ui/agent-name'
import { Badge, StatusBadge, stateLabel } from '../../ui/badge'
import { useCommands } from '../../ui/commands'
import { formatCount, visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { List } from '../../ui/list'
import { RelativeTime } from '../../ui/time'
import { Plans } from './plans'
import { show, useSettling } from './settle'

const ROW_HEIGHT = 50
// Half a row shows that there are more.
const ROWS_IN_SIGHT = 7.5

const LABELS: Partial<Record<AttentionKind, string>> = {
  input: 'Question',
  day_budget: 'Budget',
  red_branch: 'Red branch',
  failed_checks: 'Failed checks',
  stalled: 'Unlanded',
  setup_failed: 'Set-up failed',
  unheard: 'Failed call',
  notify_failed: 'Notify failed',
}
const FAILURES: readonly AttentionKind[] = [
  'red_branch',
  'remote',
  'conflict',
  'failed_checks',
  'land_failed',
  'api_error',
  'setup_failed',
  'failed',
  'unheard',
  'notify_failed',
]

function AttentionList({ items }: { items: Attention[] }): ReactNode {
  const [selected, select] = useSelected('attention')
  const actionsOf = useSettling(items)
  const current = items.find(({ key }) => key === selected)
  useCommands('Overview', current ? actionsOf(current) : [])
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
        onActivate={show}
      >
        {(item) => {
          const { kind, detail, at } = item
          // A task's own sentence does not say which task it is about.
          const [text, title] =
            kind === 'unlanded' || kind === 'failed' ? [item.title, item.text] : [item.text, item.title]
          const more = [title, detail].filter((part) => part && !text.includes(part))
          return (
            <>
              <StatusBadge
                bare
                status={kind}
                label={LABELS[kind] ?? stateLabel(kind)}
                tone={FAILURES.includes(kind) ? 'danger' : 'warn'}
              />
              <div>
                <button
                  type="button"
                  className="truncate needs-you-sentence"
                  title={visible(text)}
                  onClick={() => show(item)}
                >
                  <Named text={text} />
                </button>
                <p className="faint byline">
                  {more.map((part = '', index) => (
                    <span key={index} className="truncate" title={visible(part)}>
                      <Named text={part} />
                    </span>
                  ))}
                  <RelativeTime at={at} />
                </p>
              </div>
              <div className="row">
                <ActionButtons small actions={actionsOf(item)} />
              </div>
            </>
          )
        }}
      </List>
    </div>
  )
}

/** A settled item leaves, so the second click of a double click would meet the button of the item below. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation()
}

/** `all` is the host's list. Its requests for permission and its proposals are shown whole, and the rest as rows. */
export function NeedsYou({ all }: { all: Attention[] }): ReactNode {
  const requests = usePermissions()
  if (all.length + requests.length === 0) {
    return (
      <p className="card row all-clear" data-tone="ok">
        <CircleCheck className="toned" />
        <strong>Nothing needs you.</strong>
        <span className="faint truncate">Questions, requests for permission, stops and unlanded work appear here.</span>
      </p>
    )
  }
  const proposals = all.filter(({ kind }) => kind === 'proposed')
  const items = all.filter(({ kind }) => kind !== 'permission' && kind !== 'proposed')
  const title = (
    <span className="row">
      Needs you <Badge tone="warn">{formatCount(requests.length + items.length + proposals.length)}</Badge>
    </span>
  )
  return (
    <div onClickCapture={dropSecondClick}>
      <Section title={title}>
        {requests.length > 0 && <PermissionInbox requests={requests} />}
        {items.length > 0 && <AttentionList items={items} />}
        {proposals.length > 0 && <Plans />}
      </Section>
    </div>
  )
}
