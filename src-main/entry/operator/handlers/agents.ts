import type { agentsApi } from '@shared/api/agents'
import type { HandlersOf } from '@shared/api/method'
import type { Agents } from '../../../base/agents/agents'

export function agentHandlers(agents: Agents): HandlersOf<Omit<typeof agentsApi, 'agents.leave'>> {
  return {
    'agents.list': () => agents.list(),
    'agents.add': ({ names, toolsets }, { cause }) => agents.add(names, toolsets, cause),
    'agents.enrol': ({ pid, ...who }, { cause }) => {
      const credential = agents.enrol(who, cause)
      return { ...credential, connection: pid === undefined ? undefined : agents.attach(credential.name, pid) }
    },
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
