import type { Freshness } from '@shared/api/sync'
import type { Remotes } from '../base/sync/remotes'
import type { Targets } from '../coordination/targets'
import { withFreshness } from '../entry/tools/sync/freshness-gate'
import { syncTools } from '../entry/tools/sync/sync-tools'
import type { Core } from './core'
import type { Part } from './part'

/** How fresh each project's copy of its remote is. It closes first, so that no land waits for a remote at shutdown. */
export function wireSync({ workspace }: Core, remotes: Remotes, targets: Targets): Part {
  const list = (): Freshness[] => targets.projects().flatMap((project) => remotes.freshnessOf(project) ?? [])
  return {
    tools: syncTools(remotes, targets, workspace),
    handlers: {
      'sync.list': list,
      async 'sync.now'({ project }) {
        const chosen = project === undefined ? targets.projects() : [targets.project(project)]
        await Promise.allSettled(chosen.filter((one) => remotes.remoteOf(one)).map((one) => remotes.sync(one)))
        return list()
      },
    },
    close: () => remotes.close(),
  }
}

export function keptFresh(part: Part, remotes: Remotes, targets: Targets): Part {
  return { ...part, tools: part.tools?.map((tool) => withFreshness(tool, remotes, targets)) }
}
