import type { SessionView } from '@shared/sessions'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { Badge } from '../../ui/badge'
import { PatchView } from '../../ui/diff/view'
import { formatCount, visible } from '../../ui/format'

/** What a session has changed and not yet landed, kept up to date. */
export function SessionDiff({ session, path }: { session: string; path?: string }): ReactNode {
  const query = useHostQuery('sessions.diff', { session, path })
  return <PatchView query={query} empty={`No unlanded changes${path === undefined ? '' : ' here'}.`} />
}

const MOST_LISTED = 100

export function pathsOf({ changed, claims, paths }: SessionView): string[] {
  return [...new Set([...changed, ...claims, ...paths])]
}

export function SessionPaths({ session }: { session: SessionView }): ReactNode {
  const paths = pathsOf(session)
  if (paths.length === 0) return <p className="faint">It has named no paths.</p>
  return (
    <ul aria-label="Paths">
      {paths.slice(0, MOST_LISTED).map((path) => (
        <li key={path} className="row short-row">
          <span className="mono truncate" title={visible(path)}>
            {visible(path)}
          </span>
          {session.claims.includes(path) && <Badge tone="warn">claimed</Badge>}
          {session.changed.includes(path) && <Badge tone="info">changed</Badge>}
        </li>
      ))}
      {paths.length > MOST_LISTED && <li className="faint">and {formatCount(paths.length - MOST_LISTED)} more</li>}
    </ul>
  )
}
