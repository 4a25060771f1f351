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
  return {
    'agents.list': () => agents.list(),
    'agents.add': ({ names, toolsets }, { cause }) => agents.add(names, toolsets, cause),
    'agents.enrol': ({ pid, ...who }, { cause }) => {
      const credential = agents.enrol(who, cause)
      return { ...credential, connection: pid === undefined ? undefined : agents.attach(credential.name, pid) }
    },
    'agents.forget': ({ name }, { cause }) => agents.forget(name, cause),
    'agents.stop': async ({ name }, { cause }) => ({
      name,
      cancelled: await launches.stopAgent(agents.get(name).name, cause),
    }),
    'agents.revoke': async ({ name }, { cause }) => {
      const [, cancelled] = await Promise.all([decisions.revoke(name, cause), launches.stopAgent(name, cause)])
      return { name, cancelled }
    },
  }
}
