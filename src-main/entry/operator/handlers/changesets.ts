import { Failure } from '@shared/failure'
import { joinPatches } from '../../../base/git/diff-tree'
import { cleanPath } from '../../../base/workspace/clean-path'
import type { Coordination } from '../../../coordination/coordination'
import { mergedView } from '../../../landing/build/conflicts'
import { isOpen } from '../../../landing/changesets/changeset'
import { viewWithOtherSide } from '../../../landing/changesets/other-side'
import type { Needs } from '../../../landing/parts'
import { diffOnDisk } from '../../../projects/worktrees/edits/session-diff'
import type { Worktrees } from '../../../projects/worktrees/worktrees'
import type { Handlers } from '../dispatcher'

const CHANGESETS_LISTED = 1000

type LandingParts = Needs<'changesets' | 'inspection' | 'admission' | 'assessment' | 'rounds'>

/** What the operator reads about changesets. */
export function changesetHandlers(
  { changesets, inspection, admission, assessment, rounds }: LandingParts,
  coordination: Coordination,
  worktrees: Worktrees,
): Handlers {
  return {
    'changesets.list': (filter) =>
      changesets
        .list({ ...filter, limit: filter.limit ?? CHANGESETS_LISTED })
        .map((one) => viewWithOtherSide(one, coordination.sessions)),
    'changesets.get': ({ changeset }) => viewWithOtherSide(changesets.get(changeset), coordination.sessions),
    'changesets.diff': ({ changeset }) => inspection.diff(changesets.get(changeset)),
    'changesets.since_review': ({ changeset }) => rounds.changedSince(changesets.get(changeset)),
    'commits.diff': ({ commit }) => inspection.commitDiff(commit),
    async 'sessions.diff'({ session, path }) {
      const asked = coordination.sessions.get(session)
      const onDisk = await diffOnDisk(coordination.targets, asked, worktrees.records.get(session), path)
      const open = changesets
        .openOf(asked.agent)
        .filter((one) => one.session === session && !(onDisk && one.source === 'worktree'))
      const sent = await Promise.all(open.map((changeset) => inspection.diff(changeset, path)))
      return joinPatches(onDisk ? [onDisk, ...sent] : sent)
    },
    async 'changesets.merged'({ changeset, path }) {
      return mergedView(await inspection.merged(changesets.get(changeset), cleanPath(path)))
    },
    async 'changesets.rehearse'({ changeset: id }) {
      const changeset = changesets.get(id)
      if (!isOpen(changeset)) throw new Failure('wrong_status', `The changeset ${id} is ${changeset.outcome.status}.`)
      await admission.catchUp([changeset])
      return {
        stopped_by: await admission.overlapsOf(changeset, 'all'),
        needs_force: (await admission.stop(changeset, false)) !== undefined,
        conflicts: await inspection.conflictsNow(changeset),
      }
    },
    'changesets.reviewed'({ changeset: id }) {
      const changeset = changesets.get(id)
      return isOpen(changeset) ? assessment.pathsOf(changeset) : []
    },
  }
}
