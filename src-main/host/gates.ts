import { Failure } from '@shared/failure'
import { branchReports, refHealth } from '../projects/checks/reports'
import { Health } from '../projects/checks/health'
import { HealthRecords, isRed } from '../projects/checks/health-records'
import { commitHooksOf } from '../projects/checks/hooks'
import { fullRef } from '../coordination/targets'
import { changesetView, isOpen } from '../landing/changesets/changeset'
import { wrongStatus } from '../landing/decisions'
import type { Landing } from '../landing/landing'
import { reviewTool } from '../entry/tools/swarm/review'
import type { Core } from './core'
import { viewAfterPass } from './landing'
import type { Part } from './part'
import type { SwarmPart } from './swarm'

const RUNS_LISTED = 100

/** Checks, branch health, review and revert. */
export function wireGates(core: Core, { coordination, history }: SwarmPart, landing: Landing): Part {
  const { targets } = coordination
  const { checks, policy, changesets, decisions, assessment, verdicts, reverts } = landing
  const records = new HealthRecords(core.store, core.events)
  const isUndone = (id: string): boolean =>
    changesets.where('id = ?', id).some(({ outcome, reverts: undone }) => undone ?? outcome.status === 'reverted')
  const health = new Health({ ...core, checks, records, coordination, isUndone })

  core.settings.changed.listen(() => health.settingsChanged())
  landing.outcomes.changed.listen(({ outcome, parts }) => {
    if (outcome.status === 'landed')
      for (const { project, ref, landed } of parts) health.landed(project, ref, landed?.from ?? null)
  })
  history.packs.sources.ref_health = (projects) => {
    const branches = records.all().filter(({ project }) => projects.length === 0 || projects.includes(project))
    health.catchUp(branches)
    return branches.filter(isRed).map(refHealth)
  }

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
