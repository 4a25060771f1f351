import type { Cause } from '@shared/events'
import type { Agents } from '../../../base/agents/agents'
import type { Decisions } from '../../../landing/decisions'
import type { Launches } from '../../../supervision/launching/launches'
import type { Handlers } from '../dispatcher'

interface AgentParts {
  agents: Agents
  launches: Launches
  decisions: Decisions
}

export function agentHandlers({ agents, launches, decisions }: AgentParts): Handlers {
  const stop = async (name: string, cause: Cause): Promise<{ name: string; cancelled: number }> => {
    const { revoked } = agents.get(name)
    const [cancelled] = await Promise.all([
      launches.stopAgent(name, cause),
      revoked && decisions.discardWaiting(name, cause, `${name} was revoked.`),
    ])
    return { name, cancelled }
  }
  return {
    'agents.list': () => agents.list(),
    'agents.add': ({ names, toolsets }, { cause }) => agents.add(names, toolsets, cause),
    'agents.enrol': ({ pid, ...who }, { cause }) => {
      const credential = agents.enrol(who, cause)
      return { ...credential, connection: pid === undefined ? undefined : agents.attach(credential.name, pid) }
    },
    'agents.forget': ({ name }, { cause }) => agents.forget(name, cause),
    'agents.stop': ({ name }, { cause }) => stop(name, cause),
    'agents.revoke': ({ name }, { cause }) => {
      agents.revoke(name, cause)
      return stop(name, cause)
    },
  }
}
