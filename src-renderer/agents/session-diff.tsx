import type { ReactNode } from 'react'
import { useHostQuery } from '../api/hooks'
import { PatchView } from '../ui/patch-view'

/** What a session has changed and not yet landed, kept up to date. */
export function SessionDiff({
  session,
  path,
  layout,
}: {
  session: string
  path?: string
  layout?: 'unified'
}): ReactNode {
  const query = useHostQuery('sessions.diff', { session, path }, { on: [session] })
  return <PatchView query={query} layout={layout} empty={`No unlanded changes${path === undefined ? '' : ' here'}.`} />
}
