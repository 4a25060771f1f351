import type { Digest } from '@shared/api/attention'
import { type ReactNode, useState } from 'react'
import { ItemLink } from '../../entities/item-link'
import { Cost } from '../../entities/usage/usage'
import { Dot, type Tone } from '../../ui/badge'
import { Button } from '../../ui/button'
import { formatCount } from '../../ui/format'
import { Section } from '../../ui/layout'
import { List } from '../../ui/list'
import { RelativeTime } from '../../ui/time'
import { markSeen, useDigest } from './last-look'

const ROW_HEIGHT = 30
// Half a row shows that there are more.
const ROWS_IN_SIGHT = 6.5

interface Happening {
  key: string
  task?: string
  title: string
  at: number
}

function groupsOf(digest: Digest): { label: string; tone: Tone; items: Happening[] }[] {
  const keyed = (tasks: Digest['landed']): Happening[] => tasks.map((each) => ({ ...each, key: each.task }))
  const asked = digest.asked.map(({ question, task, agent, text, asked_at }) => ({
    key: question,
    task,
    title: `${agent}: ${text}`,
    at: asked_at,
  }))
  return [
    { label: 'Landed', tone: 'ok', items: keyed(digest.landed) },
    { label: 'Left unlanded', tone: 'warn', items: keyed(digest.unlanded) },
    { label: 'Failed', tone: 'danger', items: keyed(digest.failed) },
    { label: 'Changed nothing', tone: 'neutral', items: keyed(digest.no_change) },
    { label: 'Asked', tone: 'warn', items: asked },
  ]
}

/** Counts of what became of tasks, each of which opens its list. */
export function Since(): ReactNode {
  const digest = useDigest().data
  const [opened, open] = useState<string>()
  if (!digest) return null
  const groups = groupsOf(digest)
  const shown = groups.find(({ label, items }) => label === opened && items.length > 0)
  const spent = digest.usage.input_tokens + digest.usage.output_tokens > 0
  const title = (
    <span className="row">
      Since you last looked
      {digest.since > 0 && (
        <span className="faint since-time">
          <RelativeTime at={digest.since} />
        </span>
      )}
    </span>
  )
  const isQuiet = !spent && groups.every(({ items }) => items.length === 0)
  const clear = (
    <Button small acts variant="ghost" disabled={isQuiet} onClick={markSeen}>
      Count from now
    </Button>
  )
  return (
    <Section title={title} actions={clear}>
      <div className="card" role="group" aria-label="Since you last looked">
        <div className="since-counts">
          {groups.map(({ label, tone, items }) => (
            <button
              key={label}
              type="button"
              disabled={items.length === 0}
              aria-expanded={label === shown?.label}
              onClick={() => open(label === opened ? undefined : label)}
            >
              <strong className="number">{formatCount(items.length)}</strong>
              <span className="truncate">{label}</span>
              {items.length > 0 && <Dot tone={tone} />}
            </button>
          ))}
          <p className={spent ? '' : 'faint'}>
            <strong className="truncate">{spent ? <Cost usage={digest.usage} /> : '0'}</strong>
            <span>Used</span>
          </p>
        </div>
        {shown && (
          <div
            className="since-list"
            style={{ height: `${(Math.min(shown.items.length, ROWS_IN_SIGHT) * ROW_HEIGHT) / 16}rem` }}
          >
            <List label={shown.label} items={shown.items} keyOf={({ key }) => key} rowHeight={ROW_HEIGHT}>
              {({ task, title: text, at }) => (
                <>
                  <span className="grow truncate">
                    <ItemLink kind="task" id={task} text={text} />
                  </span>
                  <span className="faint">
                    <RelativeTime at={at} />
                  </span>
                </>
              )}
            </List>
          </div>
        )}
      </div>
    </Section>
  )
}
