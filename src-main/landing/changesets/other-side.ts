import type { ChangesetView } from '@shared/changesets'
import type { Notice } from '@shared/notices'
import type { Sessions } from '../../coordination/sessions/sessions'
import { type Changeset, changesetView } from './changeset'

/** A stop keeps the notices of its time. This view also says of each whether the work that it names is over. */
export function viewWithOtherSide(changeset: Changeset, sessions: Sessions): ChangesetView {
  const view = changesetView(changeset)
  const asItIs = (notice: Notice): Notice => {
    const { session, commit } = notice
    return session && !commit && !sessions.findLive(session) ? { ...notice, ended: true } : notice
  }
  return view.status === 'stopped' ? { ...view, stopped_by: view.stopped_by?.map(asItIs) } : view
}
