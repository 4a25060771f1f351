import type { Freshness } from '@shared/api/sync'
import { Failure } from '@shared/failure'
import type { Remotes } from '../../../base/sync/remotes'
import type { Workspace } from '../../../base/workspace/workspace'
import type { Machines } from '../../../coordination/machines/machines'
import type { Targets } from '../../../coordination/targets'
import type { Handlers } from '../dispatcher'

export function syncHandlers(workspace: Workspace, remotes: Remotes, targets: Targets, machines: Machines): Handlers {
  const list = (): Freshness[] =>
    workspace.listedWithRoot().flatMap((listed) => {
      const state = remotes.freshnessOf(listed)
      if (!state) return []
      const project = workspace.tryOpen(listed)
      return project instanceof Failure ? { ...state, error: project.info() } : state
    })
  return {
    'sync.list': list,
    async 'sync.now'({ project }) {
      const chosen = project === undefined ? targets.projects() : [targets.project(project)]
      await Promise.allSettled(chosen.filter((one) => remotes.remoteOf(one)).map((one) => remotes.sync(one)))
      return list()
    },
    'machines.state': () => machines.state(),
  }
}
