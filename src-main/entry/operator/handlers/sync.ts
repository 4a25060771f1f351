import type { Freshness } from '@shared/api/sync'
import type { Remotes } from '../../../base/sync/remotes'
import type { Machines } from '../../../coordination/machines/machines'
import type { Targets } from '../../../coordination/targets'
import type { Handlers } from '../dispatcher'

export function syncHandlers(remotes: Remotes, targets: Targets, machines: Machines): Handlers {
  const list = (): Freshness[] => targets.projects().flatMap((project) => remotes.freshnessOf(project) ?? [])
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
