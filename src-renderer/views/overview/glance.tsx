import { CHECKOUT } from '@shared/events'
import { memo, type ReactNode } from 'react'
import { isLiveSession, type RosterEntry, workOf } from '../../entities/agent/roster'
import { reveal } from '../../entities/navigation'
import { Named } from '../../ui/agent-name'
import { Dot, StatusBadge, stateLabel, toneOf } from '../../ui/badge'
import { formatCount, visible } from '../../ui/format'
import { Section } from '../../ui/layout'

// More agents than this no longer fit a screen as tiles, and become small squares.
const MOST_TILES = 60
const MOST_QUOTED = 200

function Tile({ entry }: { entry: RosterEntry }): ReactNode {
  const { name, state, session, launch } = entry
  const work = visible(workOf(entry))
  return (
    <button type="button" className="card agent-tile" title={work} onClick={() => reveal('agent', name)}>
      <span className="row">
        <strong className="grow truncate">
          <Named text={name} />
        </strong>
        <StatusBadge bare status={state} />
      </span>
      <span className={`truncate ${session && isLiveSession(session) ? 'soft' : 'faint'}`}>{work}</span>
      {launch?.last_words && (
        <span className="truncate faint">“{visible(launch.last_words.slice(0, MOST_QUOTED))}”</span>
      )}
    </button>
  )
}

// Thousands of tab stops would trap a keyboard user, who finds the same agents in the Agents view.
const Square = memo(function Square({ name, state, work }: { name: string; state: string; work: string }): ReactNode {
  return (
    <button
      type="button"
      tabIndex={-1}
      aria-label={name}
      data-tone={toneOf(state)}
      title={`${name} · ${stateLabel(state)}\n${visible(work)}`}
      onClick={() => reveal('agent', name)}
    />
  )
})

export function Glance({ roster }: { roster: RosterEntry[] }): ReactNode {
  const counts = new Map<string, number>()
  for (const { name, state } of roster) if (name !== CHECKOUT) counts.set(state, (counts.get(state) ?? 0) + 1)
  const legend = [...counts.keys()].sort().map((state) => (
    <span key={state} className="row faint glance-legend">
      <Dot tone={toneOf(state)} />
      {formatCount(counts.get(state) ?? 0)}{' '}
      {stateLabel(state).replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}
    </span>
  ))
  return (
    <Section title="Agents" actions={legend}>
      {roster.length <= MOST_TILES ? (
        <div className="agent-tiles">
          {roster.map((entry) => (
            <Tile key={entry.name} entry={entry} />
          ))}
        </div>
      ) : (
        <div className="agent-squares">
          {roster.map((entry) => (
            <Square key={entry.name} name={entry.name} state={entry.state} work={workOf(entry)} />
          ))}
        </div>
      )}
    </Section>
  )
}
