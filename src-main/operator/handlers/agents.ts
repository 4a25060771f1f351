import type { agentsApi } from '@shared/api/agents'
import type { HandlersOf } from '@shared/api/method'
import type { Agents } from '../../agents/agents'

export function agentHandlers(agents: Agents): HandlersOf<typeof agentsApi> {
  return {
    'agents.list': () => agents.list(),
    'agents.add': ({ names, toolsets }, { cause }) => agents.add(names, toolsets, cause),
    'agents.enrol': (who, { cause }) => agents.enrol(who, cause),
    'agents.forget': ({ name }, { cause }) => {
      agents.forget(name, cause)
      return {}
    },
    'agents.stop': async ({ name }, { cause }) => ({ name, cancelled: await agents.stop(name, cause) }),
    'agents.revoke': async ({ name }, { cause }) => {
      agents.revoke(name, cause)
      return { name, cancelled: await agents.stop(name, cause) }
    },
  }
}
