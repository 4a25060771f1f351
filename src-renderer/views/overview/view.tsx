import { CHECKOUT } from '@shared/events'
import { CircleCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { NoAgents } from '../../entities/agent/no-agents'
import { useRoster } from '../../entities/agent/roster'
import { ActionButtons } from '../../ui/actions'
import { Badge, StatusBadge } from '../../ui/badge'
import { useCommands } from '../../ui/commands'
import { formatCount, visible } from '../../ui/format'
import { Page, Scroll, Section } from '../../ui/layout'
import { List } from '../../ui/list'
import { Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { Activity } from './activity'
import { type Attention, useAttention } from './attention'
import { Glance } from './glance'
import './overview.css'

const ROW_HEIGHT = 50
// Half a row shows that there are more.
const ROWS_IN_SIGHT = 5.5

function NeedsYou({ items }: { items: Attention[] }): ReactNode {
  const [selected, select] = useState<string>()
  useCommands('Overview', items.find(({ key }) => key === selected)?.actions ?? [])
  if (items.length === 0) {
    return (
      <p className="card row all-clear" data-tone="ok">
        <CircleCheck className="toned" />
        <strong>Nothing needs you.</strong>
        <span className="faint truncate">Stops, conflicts, stuck calls and unheard failures appear here.</span>
      </p>
    )
  }
  const title = (
    <span className="row">
      Needs you <Badge tone="warn">{formatCount(items.length)}</Badge>
    </span>
  )
  return (
    <Section title={title}>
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
    </Section>
  )
}

export function Overview(): ReactNode {
  const { query, roster } = useRoster()
  const attention = useAttention()
  const unused = attention.length === 0 && roster.every(({ name }) => name === CHECKOUT)
  return (
    <Page title="Overview">
      <Loaded query={query}>
        {() =>
          unused ? (
            <NoAgents />
          ) : (
            <Scroll label="Overview">
              <NeedsYou items={attention} />
              <Activity />
              <Glance roster={roster} />
            </Scroll>
          )
        }
      </Loaded>
    </Page>
  )
}
