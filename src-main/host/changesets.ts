import type { ChangesetView } from '@shared/changesets'
import { Failure } from '@shared/failure'
import type { Coordination } from '../coordination/coordination'
import { joinPatches } from '../base/git/diff-tree'
import { mergedView } from '../landing/build/conflicts'
import { type Changeset, changesetView, isOpen } from '../landing/changesets/changeset'
import type { Landing } from './landing'
import type { WorktreeLinks } from '../landing/worktree/worktree-lands'
import { landTools } from '../entry/tools/swarm/land'
import { cleanPath } from '../base/workspace/clean-path'
import { diffOnDisk } from '../projects/worktrees/edits/session-diff'
import type { Core } from './core'
import type { Part } from './part'

const TIDY_MS = 60_000
const CHANGESETS_LISTED = 1000

/** What the operator is answered after sending a changeset through the queue. */
export async function viewAfterPass(
  landing: Landing,
  changeset: Changeset,
  signal: AbortSignal,
): Promise<ChangesetView> {
  await landing.progress.passed(changeset, signal)
  return changesetView(changeset)
}

/** Changesets and their queue, for agents and for the operator. */
export function wireLanding(core: Core, coordination: Coordination, links: WorktreeLinks, landing: Landing): Part {
  const { changesets, decisions, inspection, admission } = landing
  const closing = new AbortController()
  let tidying = Promise.resolve()
  const tidy = (): void => {
    tidying = tidying
      .then(() => landing.tidy(closing.signal))
      .catch((error) => core.log.error('Old changesets were not tidied.', error))
  }
  const timer = setInterval(tidy, TIDY_MS).unref()

  return {
    tools: landTools(landing, coordination),
    handlers: {
      'changesets.list': (filter) =>
        changesets.list({ ...filter, limit: filter.limit ?? CHANGESETS_LISTED }).map(changesetView),
      'changesets.get': ({ changeset }) => changesetView(changesets.get(changeset)),
      'changesets.diff': ({ changeset }) => inspection.diff(changesets.get(changeset)),
      'commits.diff': ({ commit }) => inspection.commitDiff(commit),
      async 'sessions.diff'({ session, path }) {
        const asked = coordination.sessions.get(session)
        const onDisk = await diffOnDisk(coordination.targets, asked, links.worktrees.records.get(session), path)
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
          conflicts: await inspection.conflictsNow(changeset),
        }
      },
      async 'changesets.force'({ changeset: id, reason }, { cause, signal }) {
        const changeset = changesets.get(id)
        await decisions.force(changeset, cause, reason)
        return viewAfterPass(landing, changeset, signal)
      },
      async 'changesets.discard'({ changeset: id, reason }, { cause }) {
        const changeset = changesets.get(id)
        await decisions.close(changeset, 'discarded', cause, reason)
        return changesetView(changeset)
      },
      async 'changesets.resolve'({ changeset: id, resolutions }, { cause, signal }) {
        const changeset = changesets.get(id)
        const chosen = resolutions.map(({ path, content, take }) => (take ? { path, take } : { path, content }))
        await decisions.resolve(changeset, chosen, undefined, cause)
        return viewAfterPass(landing, changeset, signal)
      },
    },
    start: () => landing.start(),
    async close() {
      clearInterval(timer)
      closing.abort()
      await Promise.all([tidying, landing.close()])
    },
  }
}
