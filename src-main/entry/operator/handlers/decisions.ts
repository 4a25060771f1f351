import type { ChangesetView } from '@shared/changesets'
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
  const viewAfterPass = async (changeset: Changeset, signal: AbortSignal): Promise<ChangesetView> =>
    changesetView(await progress.passed(changeset, signal))
  return {
    async 'changesets.force'({ changeset: id, reason }, { cause, signal }) {
      const changeset = changesets.get(id)
      await decisions.force(changeset, cause, reason)
      return viewAfterPass(changeset, signal)
    },
    async 'changesets.discard'({ changeset: id, reason }, { cause }) {
      return changesetView(await decisions.close(changesets.get(id), 'discarded', cause, reason))
    },
    async 'changesets.resolve'({ changeset: id, resolutions }, { cause, signal }) {
      const changeset = changesets.get(id)
      const chosen = resolutions.map(({ path, content, take }) => (take ? { path, take } : { path, content }))
      await decisions.resolve(changeset, chosen, undefined, cause)
      return viewAfterPass(changeset, signal)
    },
    async 'changesets.recheck'({ changeset: id }, { cause, signal }) {
      const changeset = changesets.get(id)
      if (changeset.outcome.status !== 'failed_checks')
        throw wrongStatus(changeset, 'Only one that failed its checks can be checked again.')
      checks.runs.forgetFailures()
      await decisions.retry(changeset, false, cause)
      return viewAfterPass(changeset, signal)
    },
    async 'changesets.review'({ changeset: id, ...request }, { cause, signal }) {
      const changeset = changesets.get(id)
      await verdicts.give(changeset, request, cause)
      return request.verdict === 'approve' ? viewAfterPass(changeset, signal) : changesetView(changesets.get(id))
    },
    'reverts.preview': (scope) => reverts.preview(scope),
    async 'changesets.revert'({ changesets: ids, reason }, { cause, signal }) {
      const revert = await reverts.submit(ids, reason?.trim() || undefined, cause)
      const view = revert && (await viewAfterPass(revert, signal))
      return view && !view.landed ? view : changesetView(changesets.get(view?.reverts?.[0] ?? ids[0] ?? ''))
    },
  }
}
