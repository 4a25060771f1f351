import { type ChangesetStatus, type ChangesetView, HELD_STATUSES } from '@shared/changesets'
import type { UseQueryResult } from '@tanstack/react-query'
import { useHostQuery } from '../../api/hooks'

const MOST_OPEN = 1000

export function isOpen({ status }: { status: ChangesetStatus }): boolean {
  return HELD_STATUSES.includes(status)
}

/** False for a changeset that only waits for its checks, or for a pause that the operator chose. */
export function needsOperator(changeset: ChangesetView): boolean {
  return isOpen(changeset) && changeset.waiting_for !== 'checks' && changeset.waiting_for !== 'pause'
}

export function byUrgency(a: ChangesetView, b: ChangesetView): number {
  return HELD_STATUSES.indexOf(a.status) - HELD_STATUSES.indexOf(b.status) || b.updated_at - a.updated_at
}

/** Open changesets by urgency, then the rest. If both lists have a changeset, the newer entry counts. */
export function openFirst(open: readonly ChangesetView[], recent: readonly ChangesetView[]): ChangesetView[] {
  const recentAt = new Map(recent.map(({ changeset, updated_at }) => [changeset, updated_at]))
  const first = open.filter(({ changeset, updated_at }) => updated_at >= (recentAt.get(changeset) ?? 0))
  const listed = new Set(first.map(({ changeset }) => changeset))
  return [...first.sort(byUrgency), ...recent.filter(({ changeset }) => !listed.has(changeset))]
}

export function useOpenChangesets(): UseQueryResult<ChangesetView[]> {
  return useHostQuery('changesets.list', { statuses: HELD_STATUSES, limit: MOST_OPEN })
}

export function titleOf({ message }: { message: string }): string {
  return message.trim().split('\n', 1)[0] ?? ''
}

export function branchOf({ target_ref }: { target_ref: string }): string {
  return target_ref.replace(/^refs\/heads\//, '')
}
