import type { MergeMethod, PullRequestView } from '@shared/pull-requests'
import { firstAndRest } from '@shared/sentences'
import type { TaskStory } from '@shared/tasks'
import { GitMerge, TriangleAlert } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../../api/connection'
import type { Action } from '../../../ui/actions'
import { FormDialog, openDialog } from '../../../ui/dialog'
import { Segmented } from '../../../ui/fields'
import { visible } from '../../../ui/format'
import { Callout } from '../../../ui/states'

const METHODS: Record<MergeMethod, string> = { squash: 'Squash', merge: 'Merge commit', rebase: 'Rebase' }

/** It merges the commit that was on screen when it opened, and no later one. */
function MergeDialog({ task, pull }: { task: string; pull: PullRequestView }): ReactNode {
  const [method, setMethod] = useState<MergeMethod>('squash')
  const { number, project, into, head, checks } = pull
  const unpassed = checks.filter(({ state }) => state !== 'passed').map(({ name }) => name)
  return (
    <FormDialog
      title={`Merge pull request #${number} into ${visible(into)}?`}
      description="The forge merges it in your name, under its own rules for checks and approvals."
      action="Merge"
      onSubmit={() => askHost('tasks.merge', { task, project, method, head })}
    >
      <div className="row">
        <Segmented label="How to merge" value={method} options={METHODS} onChange={setMethod} />
      </div>
      {unpassed.length > 0 && (
        <Callout tone="warn" icon={TriangleAlert}>
          <p className="prose">Not passed: {visible(firstAndRest(unpassed))}.</p>
        </Callout>
      )}
    </FormDialog>
  )
}

export function mergeActions({ task, pull_requests: all }: TaskStory): Action[] {
  const ready = all.filter((one) => one.state === 'open' && one.number && !one.stacked_on && one.conflicts.length === 0)
  return ready.map((pull) => ({
    title: `Merge #${pull.number}${pull.project === '.' ? '' : ` of ${visible(pull.project)}`}…`,
    icon: GitMerge,
    acts: true,
    run: () => openDialog(<MergeDialog task={task} pull={pull} />),
  }))
}
