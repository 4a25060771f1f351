import type { Machines } from '../../../coordination/machines/machines'
import type { Tool } from '../tool'

const HINT =
  'The database that machines share sessions through is lost. Their sessions are as last heard, and they do not ' +
  'hear of yours. Go on: lands are still safe, and the host catches up by itself.'

/** Makes a tool hear other machines before it reads, tell them before it answers, and say so when it cannot. */
export function withSharing(tool: Tool, sharing: Machines): Tool {
  if (tool.toolset !== 'swarm' && !tool.otherMachines) return tool
  return {
    ...tool,
    async run(args, caller, call) {
      if (tool.otherMachines === 'hears') await sharing.catchUp()
      const answer = await tool.run(args, caller, call)
      if (tool.effect !== 'reads') await sharing.catchUp()
      const { lost } = sharing.state()
      if (!lost) return answer
      const loss = { lost_since: new Date(lost.since).toISOString(), reason: lost.reason, hint: HINT }
      return { ...answer, data: { ...answer.data, shared_sessions: loss } }
    },
  }
}
