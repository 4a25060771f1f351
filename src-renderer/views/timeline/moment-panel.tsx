import type { Happening, HappeningOf } from '@shared/event-kinds'
import { CHECKOUT } from '@shared/events'
import { actorName, firstAndRest } from '@shared/sentences'
import { momentAt } from '@shared/timeline/moment'
import { memo, type ReactNode } from 'react'
import { ItemLink } from '../../entities/item-link'
import { reveal } from '../../entities/navigation'
import { Named } from '../../ui/agent-name'
import { Dot, StatusBadge } from '../../ui/badge'
import { formatClock, formatCount, visible } from '../../ui/format'
import { Details, Scroll, Section } from '../../ui/layout'
import { laneOf } from './lanes'
import { storyOf, toneOfHappening } from './story'

const MOST_HELD = 5
const MOST_SESSIONS = 30
const LATEST_EVENTS = 6

function Listing<Item extends Happening>(props: {
  title: string
  items: Item[]
  most?: number
  children: (item: Item) => ReactNode
}): ReactNode {
  const { title, items, most = items.length, children } = props
  if (items.length === 0) return null
  return (
    <Section title={title}>
      <ul className="moment-list" aria-label={title}>
        {items.slice(0, most).map((item) => (
          <li key={item.seq}>{children(item)}</li>
        ))}
        {items.length > most && <li className="faint">and {formatCount(items.length - most)} more</li>}
      </ul>
    </Section>
  )
}

function Story({ happening }: { happening: Happening }): ReactNode {
  const { data, call, at } = happening
  const changeset = 'changeset' in data ? data.changeset : undefined
  const story = <Named text={storyOf(happening)} />
  return (
    <>
      <Dot tone={toneOfHappening(happening)} />
      {changeset === undefined ? (
        <span className="grow prose moment-story">{story}</span>
      ) : (
        <button
          type="button"
          className="grow prose moment-story"
          title="Show this changeset"
          onClick={() => reveal('changeset', changeset)}
        >
          {story}
        </button>
      )}
      <span className="faint number">
        <ItemLink kind="call" id={call} text={formatClock(at)} />
      </span>
    </>
  )
}

function Session({ happening }: { happening: HappeningOf<'session'> }): ReactNode {
  const { session, agent, title, task_key, paths, claims, changed } = happening.data
  return (
    <div className="grow">
      <p className="row">
        <strong>
          <Named text={actorName(laneOf(happening))} />
        </strong>
        <ItemLink kind="session" id={session} text={agent === CHECKOUT ? 'uncommitted edits' : title} />
      </p>
      <p className="faint truncate">
        {visible([task_key, firstAndRest([...new Set([...claims, ...paths, ...changed])])].filter(Boolean).join(' · '))}
      </p>
    </div>
  )
}

interface MomentPanelProps {
  /** The whole log, or the part in one agent's lane. */
  log: readonly Happening[]
  agent?: string
  seq: number
  /** Missing at the live end. */
  at?: number
  onClose: () => void
}

export const MomentPanel = memo(function MomentPanel({ log, agent, seq, at, onClose }: MomentPanelProps): ReactNode {
  const { sessions, open, lands, stops, pause } = momentAt(log, seq)
  const end = log.findLastIndex((happening) => happening.seq <= seq) + 1
  const latest = log.slice(Math.max(0, end - LATEST_EVENTS), end).reverse()
  const when = at === undefined ? 'Latest' : `At ${formatClock(at)}`
  const title = <span className="number">{when}</span>
  const notes = (
    <>
      {agent !== undefined && (
        <span className="soft truncate">
          only <Named text={actorName(agent)} />
        </span>
      )}
      {pause && <StatusBadge status="paused" />}
    </>
  )
  const close = agent === undefined ? undefined : onClose
  const totals = { Sessions: sessions.size, Held: open.size, Lands: lands, Stops: stops }
  return (
    <Details label="The state at this moment" title={title} after={notes} onClose={close}>
      <Scroll label="State">
        <dl className="moment-totals">
          {Object.entries(totals).map(([label, count]) => (
            <div key={label}>
              <dt className="faint">{label}</dt>
              <dd>{formatCount(count)}</dd>
            </div>
          ))}
        </dl>
        <Listing title="Held changesets" most={MOST_HELD} items={[...open.values()].reverse()}>
          {(happening) => <Story happening={happening} />}
        </Listing>
        <Listing title="Latest events" items={latest}>
          {(happening) => <Story happening={happening} />}
        </Listing>
        <Listing title="Live sessions" most={MOST_SESSIONS} items={[...sessions.values()]}>
          {(happening) => <Session happening={happening} />}
        </Listing>
      </Scroll>
    </Details>
  )
})
