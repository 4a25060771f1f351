import { z } from 'zod'
import type { Freshness } from '@shared/api/sync'
import { type ErrorInfo, Failure } from '@shared/failure'
import { unlessAborted } from '../../../base/async/waits'
import type { Call } from '../../../base/calls/call'
import type { OpenProject, Targets } from '../../../coordination/targets'
import { type ProjectOutcome, reported, unusable } from '../../../projects/repos/outcome'
import { addressOfRemote } from '../../../base/sync/remote-address'
import { ORIGIN, type Remotes } from '../../../base/sync/remotes'
import type { Project } from '../../../base/workspace/project'
import { NOT_CLONED, type Workspace } from '../../../base/workspace/workspace'
import { perProject } from '../repos/repos-tool'
import { defineTool, type Tool } from '../tool'

export function syncTools(remotes: Remotes, targets: Targets, workspace: Workspace): Tool[] {
  const opened = (): [name: string, project: Project | Failure][] =>
    workspace.listedWithRoot().map((listed) => [listed.name, workspace.tryOpen(listed)])
  const unopened = (): (ErrorInfo & { project: string })[] =>
    opened().flatMap(([project, found]) => (found instanceof Failure ? [{ project, ...found.info() }] : []))
  const states = (): Freshness[] => targets.projects().flatMap((project) => remotes.lastSyncOf(project) ?? [])
  const problems = (): (ErrorInfo & { project: string })[] =>
    states().flatMap(({ project, error, forge_error, diverged }) =>
      [error, forge_error, diverged].flatMap((one) => (one ? [{ project, ...one }] : [])),
    )

  const status = defineTool({
    name: 'meta_status',
    description:
      'Say how long ago the projects were synced with their remotes, and what went wrong. It never syncs, ' +
      'and you need not call it first: reads and lands sync by themselves when that is due.',
    toolset: 'repos',
    effect: 'reads',
    otherMachines: 'reports',
    input: z.strictObject({}),
    summarize: () => '',
    run() {
      const oldest = Math.min(...states().map((state) => state.synced_at ?? -Infinity))
      const unread = unopened()
      const errors = [...unread.filter(({ code }) => code !== NOT_CLONED), ...problems()]
      const skipped = unread.filter(({ code }) => code === NOT_CLONED)
      const age = Number.isFinite(oldest) ? Math.round((Date.now() - oldest) / 600) / 100 : null
      return {
        data: { cache_age_minutes: age, errors_count: errors.length, errors, ...(skipped.length > 0 && { skipped }) },
      }
    },
  })

  const syncOne = async (project: OpenProject, call: Call): Promise<ProjectOutcome> => {
    const { name } = project
    const isOnlyFetched = !remotes.inUse && (await addressOfRemote(project.repository, ORIGIN)) !== undefined
    if (!isOnlyFetched && !remotes.remoteOf(project))
      return { project: name, skipped: 'It has no "remote" in swarmdeck.yaml.' }
    call.report(name, { state: 'running' })
    try {
      await (isOnlyFetched ? remotes.fetchOrigin(project) : remotes.sync(project))
      const { forge_error, diverged } = remotes.freshnessOf(project) ?? {}
      const problem = forge_error ?? diverged
      if (problem) throw Failure.from(problem)
      call.report(name, { state: 'ok' })
      return { project: name }
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      call.report(name, { state: 'failed', note: error.message })
      return { project: name, error: error.message, fields: { code: error.code, hint: error.hint } }
    }
  }

  const sync = defineTool({
    name: 'meta_sync',
    description:
      'Fetch now: each project that lands through a remote, or if none does, each "origin". ' +
      'It also gives refused credentials another try.',
    toolset: 'repos',
    effect: 'writes',
    input: z.strictObject({}),
    summarize: () => '',
    async run(_, __, call) {
      const syncing = Promise.all(
        opened().map(async ([name, found]) =>
          found instanceof Failure ? reported(call, name, unusable(found)) : syncOne(targets.project(name), call),
        ),
      )
      // Others may be waiting for the same fetch, so a cancel only stops this wait.
      const outcomes = await unlessAborted(syncing, call.signal)
      const answer = perProject(outcomes)
      const first = problems()[0]
      return answer.isError && first ? { ...answer, data: { ...answer.data, error: first } } : answer
    },
  })

  return [status, sync]
}
