import type { Freshness } from '@shared/api/sync'
import { passesByItself } from '@shared/pull-requests'
import { useMutation } from '@tanstack/react-query'
import { CircleAlert, RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../api/connection'
import { useHostQuery } from '../../api/hooks'
import { type Action, ActionButtons } from '../../ui/actions'
import { StatusBadge } from '../../ui/badge'
import { visible } from '../../ui/format'
import { Facts, Section } from '../../ui/layout'
import { Callout } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { toast, toastError } from '../../ui/toast'

const LABELS: Record<string, string> = {
  auth_failed: 'Refused',
  remote_unreachable: 'Offline',
  forge_unreachable: 'Offline',
  rate_limited: 'Limited',
  diverged: 'Diverged',
  checkout_behind: 'Behind',
}
const HEADLINES: Record<string, string> = {
  auth_failed: 'Not synced: the remote refused your credentials',
  remote_unreachable: 'Not synced: the remote cannot be reached',
  diverged: 'Fetched, but your local branch has diverged from the remote’s',
  checkout_behind: 'Fetched, but an uncommitted edit keeps your checkout behind',
}
const NONE: Freshness[] = []

/** The remote works, and only the local branch does not follow it. */
function isLocal({ code }: { code: string }): boolean {
  return code === 'diverged' || code === 'checkout_behind'
}

/** The projects that land through a remote. */
export function useFreshness(): Freshness[] {
  return useHostQuery('sync.list', {}).data ?? NONE
}

/** Syncs one project, or all. A toast gives the outcome, because the row may look the same as before. */
export async function syncNow(project?: string): Promise<void> {
  const asked = (await askHost('sync.now', { project })).filter((one) => (project ?? one.project) === one.project)
  const [problem] = asked.flatMap((one) => one.error ?? one.forge_error ?? one.diverged ?? one.behind ?? [])
  if (!problem) return toast('Synced')
  const isOfForge = asked.some((one) => one.forge_error === problem)
  toast((isOfForge ? undefined : HEADLINES[problem.code]) ?? problem.message, { tone: 'danger' })
}

export function useSyncNow(project?: string): Action {
  const { mutate, isPending } = useMutation({
    mutationFn: () => syncNow(project),
    onError: (error) => toastError(error),
  })
  return {
    title: isPending ? 'Syncing…' : 'Sync now',
    icon: RefreshCw,
    acts: true,
    enabled: !isPending,
    run: () => mutate(),
  }
}

export function SyncNow({ project, small }: { project?: string; small?: boolean }): ReactNode {
  return <ActionButtons small={small} actions={[useSyncNow(project)]} />
}

function LastSync({ state }: { state: Freshness }): ReactNode {
  return state.synced_at === undefined ? 'Never' : <RelativeTime at={state.synced_at} />
}

export function SyncCell({ state }: { state?: Freshness }): ReactNode {
  const problem = state?.error ?? state?.forge_error ?? state?.diverged ?? state?.behind
  if (!problem) return <span className="faint">{state && <LastSync state={state} />}</span>
  const tone = passesByItself(problem) || isLocal(problem) ? 'warn' : 'danger'
  return <StatusBadge bare status={problem.code} tone={tone} label={LABELS[problem.code] ?? 'Failed'} />
}

export function SyncSection({ project }: { project: string }): ReactNode {
  const state = useFreshness().find((one) => one.project === project)
  if (!state) return null
  const problems = [state.error, state.forge_error, state.diverged, state.behind].filter(
    (problem) => problem !== undefined,
  )
  return (
    <Section title="Remote" actions={<SyncNow small project={project} />}>
      <Facts facts={{ 'Lands through': <code>{visible(state.remote)}</code>, Synced: <LastSync state={state} /> }} />
      {problems.map((problem) => (
        <Callout key={problem.message} tone={isLocal(problem) ? 'warn' : 'danger'} icon={CircleAlert}>
          <p className="prose">{visible(problem.message)}</p>
          {problem.hint && <p className="soft">{visible(problem.hint)}</p>}
        </Callout>
      ))}
    </Section>
  )
}
