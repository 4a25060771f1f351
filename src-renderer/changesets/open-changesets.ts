import type { ChangesetStatus, ChangesetView } from '@shared/changesets'
import type { Notice } from '@shared/notices'
import { OPEN_STATUSES } from '@shared/open-statuses'
import type { UseQueryResult } from '@tanstack/react-query'
import { useHostQuery } from '../api/hooks'

const MOST_OPEN = 1000

export function isOpen({ status }: { status: ChangesetStatus }): boolean {
  return OPEN_STATUSES.includes(status)
}

/** False for a changeset that only waits for its checks, or for a pause that the operator chose. */
export function needsOperator(changeset: ChangesetView): boolean {
  return isOpen(changeset) && changeset.waiting_for !== 'checks' && changeset.waiting_for !== 'pause'
}

export function byUrgency(a: ChangesetView, b: ChangesetView): number {
  return OPEN_STATUSES.indexOf(a.status) - OPEN_STATUSES.indexOf(b.status) || b.updated_at - a.updated_at
}

/** The open ones by urgency, then the rest. The two lists are of different moments, so the later word on each counts. */
export function openFirst(open: readonly ChangesetView[], recent: readonly ChangesetView[]): ChangesetView[] {
  const recentAt = new Map(recent.map(({ changeset, updated_at }) => [changeset, updated_at]))
  const first = open.filter(({ changeset, updated_at }) => updated_at >= (recentAt.get(changeset) ?? 0))
  const listed = new Set(first.map(({ changeset }) => changeset))
  return [...first.sort(byUrgency), ...recent.filter(({ changeset }) => !listed.has(changeset))]
}

export function useOpenChangesets(): UseQueryResult<ChangesetView[]> {
  return useHostQuery('changesets.list', { statuses: OPEN_STATUSES, limit: MOST_OPEN }, { on: ['changeset'] })
}

/** What stopped a changeset, also after it was forced. */
export function otherSideOf({ stopped_by, forced }: ChangesetView): Notice[] {
  return stopped_by ?? forced?.over ?? []
}

export function titleOf({ message }: { message: string }): string {
  return message.trim().split('\n', 1)[0] ?? ''
}

export function branchOf({ target_ref }: { target_ref: string }): string {
  return target_ref.replace(/^refs\/heads\//, '')
}
