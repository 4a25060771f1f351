import { HOST, OPERATOR } from '@shared/events'
import { Failure, attempt } from '@shared/failure'
import { JournalSearch } from '../../../base/calls/journal-search'
import type { Workspace } from '../../../base/workspace/workspace'
import type { Foundation } from '../../../coordination/foundation'
import type { Handlers } from '../dispatcher'

function projectNames(workspace: Workspace): string[] {
  const listed = attempt(() => workspace.listedWithRoot())
  // The tools that need a broken manifest report it. The filter's other keys must still be completed.
  return listed instanceof Failure ? [] : listed.map((project) => project.name)
}

export function callHandlers({ calls, agents, workspace }: Foundation<'calls' | 'agents' | 'workspace'>): Handlers {
  const search = new JournalSearch(calls.journal)
  return {
    'calls.list': ({ filter, ...page }, { signal }) => search.calls(filter, page, signal),
    'calls.get': ({ id }) => calls.details(id),
    'calls.unheard': () => search.unheard(),
    'calls.facets': async () => ({
      agent: [...agents.list().map((agent) => agent.name), OPERATOR, HOST],
      tool: (await search.recentTools()).toSorted(),
      project: projectNames(workspace),
    }),
    'calls.counts': ({ since, bucket_ms }) => search.counts(since, bucket_ms),
    'calls.cancel': ({ id }) => calls.cancel(id, 'The operator cancelled this call.'),
    'traffic.list': ({ agent, ...page }, { signal }) => search.frames(agent, page, signal),
  }
}
