import { HOST, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import type { Agents } from '../../../base/agents/agents'
import type { CallTable } from '../../../base/calls/call-table'
import { JournalSearch } from '../../../base/calls/journal-search'
import type { Workspace } from '../../../base/workspace/workspace'
import type { Handlers } from '../dispatcher'

interface Needs {
  calls: CallTable
  agents: Agents
  workspace: Workspace
}

function projectNames(workspace: Workspace): string[] {
  try {
    return workspace.listedWithRoot().map((project) => project.name)
  } catch (error) {
    // A broken manifest is told by the tools that need it, and must not end completion of the other keys.
    if (error instanceof Failure) return []
    throw error
  }
}

export function callHandlers({ calls, agents, workspace }: Needs): Handlers {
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
