import { isWithin } from '@shared/paths'
import { actorName } from '@shared/sentences'
import type { SessionView } from '@shared/sessions'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { ItemLink } from '../../entities/item-link'
import { pathsOf } from '../../entities/session/work'
import { Named } from '../../ui/agent-name'
import { Badge } from '../../ui/badge'
import { formatCount, plural, visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { Loaded } from '../../ui/states'

const MOST_LISTED = 50

export function touches(paths: readonly string[], path: string): boolean {
  return paths.some((each) => isWithin(each, path) || isWithin(path, each))
}

export function WhoIsIn({ path, sessions }: { path: string; sessions: readonly SessionView[] }): ReactNode {
  const here = sessions.filter((session) => touches(pathsOf(session), path))
  return (
    <Section title={`${plural(here.length, 'session')} in ${visible(path)}`}>
      <ul className="card">
        {here.slice(0, MOST_LISTED).map(({ session, agent, title, claims, changed }) => (
          <li key={session} className="row place">
            <strong>
              <Named text={actorName(agent)} />
            </strong>
            <span className="grow">
              <ItemLink kind="session" id={session} text={title} />
            </span>
            {touches(claims, path) && <Badge tone="warn">claimed</Badge>}
            {touches(changed, path) && <Badge tone="info">changed</Badge>}
          </li>
        ))}
        {here.length > MOST_LISTED && (
          <li className="row place faint">and {formatCount(here.length - MOST_LISTED)} more</li>
        )}
      </ul>
    </Section>
  )
}

export function HotFiles(): ReactNode {
  const query = useHostQuery('overlaps.hot', {})
  return (
    <Section title="Files that cause the most stops and conflicts">
      <Loaded query={query}>
        {(files) => {
          const most = Math.max(...files.map(({ stops, conflicts }) => stops + conflicts))
          if (files.length === 0) return <p className="faint">No file has caused a stop or a conflict yet.</p>
          return (
            <ul className="card" aria-label="Files that cause stops and conflicts">
              {files.map(({ path, stops, conflicts }) => (
                <li key={path} className="row place">
                  <span className="mono grow truncate" title={visible(path)}>
                    {visible(path)}
                  </span>
                  <span className="faint number">
                    {[stops && plural(stops, 'stop'), conflicts && plural(conflicts, 'conflict')]
                      .filter(Boolean)
                      .join(', ')}
                  </span>
                  <span className="hot-bar">
                    <i data-tone="warn" style={{ width: `${(100 * stops) / most}%` }} />
                    <i data-tone="danger" style={{ width: `${(100 * conflicts) / most}%` }} />
                  </span>
                </li>
              ))}
            </ul>
          )
        }}
      </Loaded>
    </Section>
  )
}
