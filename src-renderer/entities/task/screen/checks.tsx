import type { TaskStory } from '@shared/tasks'
import { ListChecks } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../../api/hooks'
import { Scroll, Section } from '../../../ui/layout'
import { EmptyState } from '../../../ui/states'
import { Branches, useBranches } from '../../check/branches'
import { CheckResults } from '../../changeset/check-results'
import { RunList } from '../../check/runs'
import { reveal } from '../../navigation'
import { changesetOf } from './story'

/** The gates of the task's changeset, and the checks of the branch that it is for. */
export function TaskChecks({ story }: { story: TaskStory }): ReactNode {
  const changeset = changesetOf(story)
  const { checks = [], waiting_for, target_ref } = changeset ?? {}
  const isChecked = waiting_for === 'checks' || waiting_for === 'review'
  const runs = useHostQuery('checks.runs', {}, { enabled: isChecked }).data?.running ?? []
  const running = runs.filter(({ purpose, ref }) => isChecked && purpose === 'gate' && ref === target_ref)
  const branches = (useBranches().data ?? []).filter(
    (branch) => branch.ref === target_ref && branch.checks.length + branch.gates.length + branch.unchecked.length > 0,
  )
  if (checks.length + running.length + branches.length === 0) {
    return (
      <EmptyState icon={ListChecks} title="No check has run on it">
        {changeset ? 'Its branch has no checks.' : 'Gates run when its work is sent to land.'}
      </EmptyState>
    )
  }
  return (
    <Scroll label="Checks">
      {running.length > 0 && (
        <Section title="Gates that are running for its branch">
          <RunList runs={running} onSelect={(call) => reveal('check', call)} />
        </Section>
      )}
      <CheckResults checks={checks} />
      {branches.length > 0 && (
        <Section title="Its branch">
          <Branches branches={branches} />
        </Section>
      )}
    </Scroll>
  )
}
