import { Failure } from '@shared/failure'
import type { Coordination } from '../coordination/coordination'
import { fullRef } from '../coordination/targets'
import { reviewTool } from '../entry/tools/swarm/review'
import { changesetView, isOpen } from '../landing/changesets/changeset'
import { wrongStatus } from '../landing/decisions'
import type { Checks } from '../projects/checks/checks'
import type { Health } from '../projects/checks/health'
import type { HealthRecords } from '../projects/checks/health-records'
import { commitHooksOf } from '../projects/checks/hooks'
import { branchReports } from '../projects/checks/reports'
import { viewAfterPass } from './changesets'
import type { Core } from './core'
import type { Landing } from './landing'
import type { Part } from './part'

const RUNS_LISTED = 100

/** Checks, branch health, review and revert. */
export function wireGates(
  core: Core,
  coordination: Coordination,
  landing: Landing,
  { checks, records, health }: { checks: Checks; records: HealthRecords; health: Health },
): Part {
  const { targets } = coordination
  const { policy, changesets, decisions, assessment, verdicts, reverts } = landing
  core.settings.changed.listen(() => health.settingsChanged())

  return {
    tools: [reviewTool(landing, coordination)],
    handlers: {
      'checks.runs': () => ({ running: checks.runs.running(), ended: checks.runs.ended(RUNS_LISTED) }),
      'checks.branches'() {
        health.catchUp()
        return branchReports({ targets, checks, records, needsReview: (ref) => policy.applies(ref) })
      },
      async 'checks.hooks'() {
        const found = []
        for (const { name, repository } of targets.projects())
          if (checks.gatesOf(name).length === 0) found.push({ project: name, hooks: await commitHooksOf(repository) })
        return found.filter(({ hooks }) => hooks.length > 0)
      },
      async 'checks.recheck'({ project, ref }) {
        const head = await targets.head(targets.project(project), fullRef(ref))
        if (head === null) throw new Failure('unknown_ref', `Project "${project}" has no branch "${ref}".`)
        checks.runs.forgetFailures()
        health.recheck(project, fullRef(ref), head)
        return {}
      },
      async 'changesets.recheck'({ changeset: id }, { cause, signal }) {
        const changeset = changesets.get(id)
        if (changeset.outcome.status !== 'failed_checks')
          throw wrongStatus(changeset, 'Only one that failed its checks can be checked again.')
        checks.runs.forgetFailures()
        await decisions.retry(changeset, false, cause)
        return viewAfterPass(landing, changeset, signal)
      },
      'changesets.reviewed'({ changeset: id }) {
        const changeset = changesets.get(id)
        return isOpen(changeset) ? assessment.pathsOf(changeset) : []
      },
      async 'changesets.review'({ changeset: id, ...request }, { cause, signal }) {
        const changeset = changesets.get(id)
        await verdicts.give(changeset, request, cause)
        return request.verdict === 'approve' ? viewAfterPass(landing, changeset, signal) : changesetView(changeset)
      },
      'reverts.preview': (scope) => reverts.preview(scope),
      async 'changesets.revert'({ changesets: ids, reason }, { cause, signal }) {
        const revert = await reverts.submit(ids, reason?.trim() || undefined, cause)
        const view = revert && (await viewAfterPass(landing, revert, signal))
        return view && !view.landed ? view : changesetView(changesets.get(view?.reverts?.[0] ?? ids[0] ?? ''))
      },
    },
    start({ brief }) {
      if (!brief) health.start()
    },
    close: () => health.close(),
  }
}
