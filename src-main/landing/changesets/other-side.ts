import type { ChangesetView } from '@shared/changesets'
import type { Sessions } from '../../coordination/sessions/sessions'
import { type Changeset, changesetView } from './changeset'

/** A stop keeps the notices of its time. This view also says whether the work that they name is over. */
export function viewWithOtherSide(changeset: Changeset, sessions: Sessions): ChangesetView {
  const view = changesetView(changeset)
  const { status, stopped_by = [] } = view
  const hasEnded = stopped_by.every(({ session, commit }) => session && !commit && !sessions.findLive(session))
  return status === 'stopped' && stopped_by.length > 0 && hasEnded ? { ...view, other_side_ended: true } : view
}
