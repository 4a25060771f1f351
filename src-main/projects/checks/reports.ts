import { type BranchHealth, checkHealthSchema } from '@shared/checks'
import { branchOf, type Targets } from '../../coordination/targets'
import type { Checks } from './checks'
import { type Branch, type HealthRecords, isRed } from './health-records'

// A pack has little room, and a bisection soon leaves one.
const MAX_SUSPECTS_IN_PACK = 8

interface ReportParts {
  targets: Targets
  checks: Checks
  records: HealthRecords
  needsReview: (ref: string) => boolean
}

/** A red branch as a context pack tells of it. */
export function refHealth({ project, ref, checks }: Branch): object {
  const failing = checks.filter((check) => !check.passed)
  const all = failing.flatMap((check) => check.suspects)
  const byCommit = new Map(all.map(({ commit, agent, changeset }) => [commit, { commit, agent, changeset }]))
  const suspects = [...byCommit.values()].slice(0, MAX_SUSPECTS_IN_PACK)
  return { project, ref: branchOf(ref), red: true, failing: failing.map((check) => check.name), suspects }
}

/** Each project's target and every other branch with a result, the red ones first. */
export async function branchReports({ targets, checks, records, needsReview }: ReportParts): Promise<BranchHealth[]> {
  const branches = records.all()
  for (const project of targets.projects()) {
    const ref = await targets.refOf(project)
    if (ref && !records.find(project.name, ref)) branches.push({ project: project.name, ref, head: null, checks: [] })
  }
  const reports = branches.map((branch) => ({
    project: branch.project,
    ref: branchOf(branch.ref),
    red: isRed(branch),
    checks: branch.checks.map((standing) => checkHealthSchema.parse(standing)),
    unchecked: checks
      .afterLandOf(branch.project)
      .map((check) => check.name)
      .filter((name) => !branch.checks.some((standing) => standing.name === name)),
    gates: checks.gatesOf(branch.project).map((check) => check.name),
    review: needsReview(branch.ref),
  }))
  return reports.toSorted(
    (a, b) => Number(b.red) - Number(a.red) || a.project.localeCompare(b.project) || a.ref.localeCompare(b.ref),
  )
}
