import type { CheckResult } from '@shared/changesets'
import type { CheckStart } from '@shared/checks'
import { titleOf } from '../../../coordination/sessions/session'
import { type Layout, layoutAt, withCommits } from '../../../projects/checks/layout'
import type { Move } from '../../build/candidate'
import type { Changeset } from '../../changesets/changeset'
import type { Needs } from '../../parts'

/** What a branch would become, as far as its gates need to know. */
export type Candidate = Pick<Move, 'lane' | 'to' | 'members'>

interface Occasion {
  /** By ref. Runs that share it differ in nothing but their changesets. */
  layouts: Map<string, Layout>
  signal: AbortSignal
  causedBy: string | undefined
  /** The changesets of the candidates that have a run of their own. */
  below?: ReadonlySet<string>
  without?: Changeset
}

/** Runs each branch's gates, one after the other. The failures come first, and only they have their output. */
export async function runGates(
  { checks, targets }: Needs<'checks' | 'targets'>,
  candidates: readonly Candidate[],
  { layouts, signal, causedBy, below, without }: Occasion,
): Promise<CheckResult[]> {
  const placed = candidates.map(({ lane, to }) => ({ project: lane.project, commit: to }))
  const results: CheckResult[] = []
  for (const { lane, to, members } of candidates) {
    const { project, ref } = lane
    const layout = layouts.get(ref) ?? (await layoutAt(targets, ref))
    layouts.set(ref, layout)
    const trial = { own: { project, commit: to }, beside: withCommits(layout, placed), ref, signal, causedBy }
    const added = members.filter(({ changeset }) => !below?.has(changeset.id))
    const own = added.length > 0 ? added : members
    const subject = {
      changesets: own.length,
      first: own[0] && nameOf(own[0].changeset),
      on_top_of: members.length - own.length || undefined,
      without: without && nameOf(without),
    }
    for (const check of checks.gatesOf(project.name))
      results.push({ ...(await checks.run({ ...trial, subject, check, purpose: 'gate' })), project: project.name })
  }
  const failures = results.filter((result) => !result.passed)
  const passes = results.filter((result) => result.passed).map((result) => ({ ...result, output: '' }))
  return [...failures, ...passes]
}

function nameOf({ agent, message }: Changeset): CheckStart['first'] {
  return { agent, title: titleOf(message) }
}
