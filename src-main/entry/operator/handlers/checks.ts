import type { Targets } from '../../../coordination/targets'
import type { Checks } from '../../../projects/checks/checks'
import type { Health } from '../../../projects/checks/health'
import type { HealthRecords } from '../../../projects/checks/health-records'
import { commitHooksOf } from '../../../projects/checks/hooks'
import { branchReports } from '../../../projects/checks/reports'
import type { ReviewPolicy } from '../../../projects/review/policy'
import type { Handlers } from '../dispatcher'

const RUNS_LISTED = 100

interface Needs {
  targets: Targets
  checks: Checks
  health: Health
  records: HealthRecords
  policy: ReviewPolicy
}

export function checkHandlers({ targets, checks, health, records, policy }: Needs): Handlers {
  return {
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
    'checks.recheck': ({ project, ref }) => health.recheck(project, ref),
  }
}
