import type { CallRow } from '@shared/calls'
import { actorName, changesetSentence, needSentence } from '@shared/sentences'
import { Check, GitMerge, Square, Undo2 } from 'lucide-react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { changesetActions } from '../../entities/changeset/actions'
import { byUrgency, needsOperator, titleOf, useOpenChangesets } from '../../entities/changeset/open-changesets'
import { openRevertDialog } from '../../entities/changeset/revert-dialog'
import { branchName, useBranches } from '../../entities/check/branches'
import { useRunTime } from '../../entities/exported-run'
import { statusOfNeed } from '../../entities/launch/launch-state'
import { dismissAction, goOnActions, useNeedyLaunches } from '../../entities/launch/needs'
import { reveal, showView } from '../../entities/navigation'
import type { Action } from '../../ui/actions'
import { formatDuration } from '../../ui/format'
import { toast, toastError } from '../../ui/toast'

/** Something that needs the operator. */
export interface Attention {
  key: string
  /** As on a StatusBadge. */
  status: string
  sentence: string
  detail: string
  at: number
  /** Goes to the view that shows the whole item. */
  show: () => void
  actions: Action[]
}

function useHeldChangesets(): Attention[] {
  const held = useOpenChangesets().data?.filter(needsOperator) ?? []
  return held.sort(byUrgency).map((changeset) => {
    const show = (): void => reveal('changeset', changeset.changeset)
    const resolve = changeset.status === 'conflict' ? [{ title: 'Resolve', icon: GitMerge, run: show }] : []
    return {
      key: changeset.changeset,
      status: changeset.status,
      sentence: changesetSentence(changeset),
      detail: titleOf(changeset),
      at: changeset.updated_at,
      show,
      actions: [...resolve, ...changesetActions(changeset)],
    }
  })
}

/** Requests for permission are shown whole, above the list. */
function useNeedyAgents(): Attention[] {
  return useNeedyLaunches()
    .filter(({ need }) => need !== 'permission')
    .map((launch) => ({
      key: launch.launch,
      status: statusOfNeed(launch.need),
      sentence: needSentence(launch.need, launch.agent),
      detail: launch.need === 'resume' ? launch.title : launch.evidence,
      at: launch.at,
      show: () => reveal('terminal', launch.launch),
      actions: [
        ...goOnActions(launch).map((action, index) => (index === 0 ? { ...action, keys: 'c' } : action)),
        ...(launch.state === 'exited' ? [{ ...dismissAction(launch), keys: 'd' }] : []),
      ],
    }))
}

function aboutCall(call: CallRow): Pick<Attention, 'key' | 'detail' | 'show'> {
  return { key: call.id, detail: call.summary, show: () => reveal('call', call.id) }
}

// Longer than a compiler or a test runner usually says nothing.
const STUCK_MS = 60_000
const AGE_STEP_MS = 5000

function useStuckCalls(): Attention[] {
  const now = useRunTime(AGE_STEP_MS)
  const paused = useHostQuery('pause.get', {}).data?.paused
  // A hook waits for the operator or a gate, and each of those has a row of its own.
  const filter = `status:live -tool:hook${paused ? ' -status:waiting' : ''}`
  const live = useHostQuery('calls.list', { filter, limit: 1000 }).data?.calls ?? []
  const cancel = (call: CallRow): void =>
    void askHost('calls.cancel', { id: call.id }).then(
      ({ status }) =>
        toast(`${call.agent}’s ${call.tool} ${status === 'cancelled' ? 'was cancelled' : 'had already ended'}`),
      toastError,
    )
  return live
    .filter(({ active_at }) => now - active_at >= STUCK_MS)
    .map((call) => {
      const how = call.waiting_for === undefined ? 'has been silent' : `has been waiting for ${call.waiting_for}`
      return {
        ...aboutCall(call),
        status: 'stuck',
        sentence: `${call.agent}’s ${call.tool} ${how} for ${formatDuration(now - call.active_at)}`,
        at: call.started_at,
        actions: [{ title: 'Cancel', icon: Square, keys: 'x', acts: true, run: () => cancel(call) }],
      }
    })
}

const MOST_DISMISSED = 2000
const useDismissed = create<{ ids: string[] }>()(
  persist((): { ids: string[] } => ({ ids: [] }), { name: 'swarmdeck.dismissed' }),
)

function useUnheardFailures(): Attention[] {
  const { ids } = useDismissed()
  const dismissed = new Set(ids)
  const unheard = useHostQuery('calls.unheard', {}).data?.filter(({ id }) => !dismissed.has(id)) ?? []
  const dismiss = (calls: CallRow[]): void =>
    void useDismissed.setState({ ids: [...ids, ...calls.map(({ id }) => id)].slice(-MOST_DISMISSED) })
  // A crash interrupts many calls at once.
  const all =
    unheard.length > 3 ? [{ title: 'Dismiss all', icon: Check, keys: 'shift+d', run: () => dismiss(unheard) }] : []
  return unheard.map((call) => ({
    ...aboutCall(call),
    status: call.status,
    sentence: `${call.agent} never heard that its ${call.tool} failed${call.error ? `: ${call.error.message}` : ''}`,
    at: call.ended_at ?? call.active_at,
    actions: [...all, { title: 'Dismiss', icon: Check, keys: 'd', run: () => dismiss([call]) }],
  }))
}

/** Each failing check of a branch, as something that needs the operator. */
function useRedBranches(): Attention[] {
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

/** All that needs the operator, most pressing first. */
export function useAttention(): Attention[] {
  return [...useRedBranches(), ...useHeldChangesets(), ...useNeedyAgents(), ...useStuckCalls(), ...useUnheardFailures()]
}
