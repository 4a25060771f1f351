import { actorName } from '@shared/sentences'
import { Undo2 } from 'lucide-react'
import type { Attention } from './attention'
import { openRevertDialog } from '../revert/revert-dialog'
import { showView } from '../shell/navigation'
import { branchName, useBranches } from '../queue/branches'

/** Each failing check of a branch, as something that needs the operator. */
export function useRedBranches(): Attention[] {
  return (useBranches().data ?? []).flatMap((branch) =>
    branch.checks
      .filter((check) => !check.passed)
      .map(({ name, since, suspects, narrowing }) => {
        const culprit = narrowing || suspects.length > 1 ? undefined : suspects[0]
        const changeset = culprit?.changeset
        const blame = culprit?.agent ? `has failed since ${actorName(culprit.agent)}’s land` : 'fails'
        return {
          key: `${branch.project} ${branch.ref} ${name}`,
          status: 'failed',
          sentence: `${branchName(branch)} is red: the check “${name}” ${blame}`,
          detail: culprit?.untrusted.title ?? '',
          at: since,
          show: () => showView('queue'),
          actions: changeset
            ? [{ title: 'Revert', icon: Undo2, acts: true, run: () => openRevertDialog({ changeset }) }]
            : [],
        }
      }),
  )
}
