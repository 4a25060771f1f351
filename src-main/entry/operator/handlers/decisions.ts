import type { ChangesetView } from '@shared/changesets'
import { Failure } from '@shared/failure'
import { type Changeset, changesetView } from '../../../landing/changesets/changeset'
import { wrongStatus } from '../../../landing/life/transition'
import type { Needs } from '../../../landing/parts'
import type { Checks } from '../../../projects/checks/checks'
import type { Handlers } from '../dispatcher'

type LandingParts = Needs<'changesets' | 'decisions' | 'verdicts' | 'reverts' | 'progress'>

/** What the operator decides about changesets. */
export function decisionHandlers(
  { changesets, decisions, verdicts, reverts, progress }: LandingParts,
  checks: Checks,
): Handlers {
  const viewAfterPass = async (changeset: Changeset, signal: AbortSignal, wait = true): Promise<ChangesetView> =>
    changesetView(wait ? await progress.passed(changeset, signal) : changesets.get(changeset.id))
  return {
    'changesets.passed': ({ changeset }, { signal }) => viewAfterPass(changesets.get(changeset), signal),
    async 'changesets.force'({ changeset: id, reason, wait }, { cause, signal }) {
      const changeset = changesets.get(id)
      await decisions.force(changeset, cause, reason)
      return viewAfterPass(changeset, signal, wait)
    },
    async 'changesets.discard'({ changeset: id, reason }, { cause }) {
      return changesetView(await decisions.close(changesets.get(id), 'discarded', cause, reason))
    },
    async 'changesets.resolve'({ changeset: id, resolutions, revision, wait }, { cause, signal }) {
      const changeset = changesets.get(id)
      if (revision !== undefined && revision !== changeset.revision)
        throw new Failure('changeset_changed', 'Somebody else has resolved this conflict. Your choices were not used.')
      const chosen = resolutions.map(({ path, content, take }) => (take ? { path, take } : { path, content }))
      await decisions.resolve(changeset, chosen, undefined, cause)
      return viewAfterPass(changeset, signal, wait)
    },
    async 'changesets.recheck'({ changeset: id, wait }, { cause, signal }) {
      const changeset = changesets.get(id)
      if (changeset.outcome.status !== 'failed_checks')
        throw wrongStatus(changeset, 'Only one that failed its checks can be checked again.')
      checks.runs.forgetFailures()
      await decisions.retry(changeset, false, cause)
      return viewAfterPass(changeset, signal, wait)
    },
    async 'changesets.review'({ changeset: id, wait, ...request }, { cause, signal }) {
      const changeset = changesets.get(id)
      await verdicts.give(changeset, request, cause)
      return viewAfterPass(changeset, signal, request.verdict === 'approve' && wait)
    },
    'reverts.preview': (scope) => reverts.preview(scope),
    async 'changesets.revert'({ changesets: ids, reason, wait }, { cause, signal }) {
      const revert = await reverts.submit(ids, reason?.trim() || undefined, cause)
      const view = revert && (await viewAfterPass(revert, signal, wait))
      return view && !view.landed ? view : changesetView(changesets.get(view?.reverts?.[0] ?? ids[0] ?? ''))
    },
  }
}
