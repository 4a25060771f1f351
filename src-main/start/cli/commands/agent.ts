import type { Command } from 'commander'
import type { AgentView } from '@shared/agents'
import { type Toolset, TOOLSETS } from '@shared/calls'
import { examples, type Output, toolsetList } from '../invocation'
import { type Operating, operatorAction, waitingFor } from '../operate'
import { ago, counted, table } from '../terminal-text'

async function add(
  { operator, brief }: Operating,
  names: string[],
  { toolsets }: { toolsets?: Toolset[] },
): Promise<Output> {
  const made = await operator.request('agents.add', { names, toolsets })
  const where = brief ? 'the address that "swarmdeck serve" prints' : (await operator.request('host.info', {})).mcp_url
  const tokens = table(
    ['agent', 'token'],
    made.map(({ name, token }) => [name, token]),
    '',
  )
  return {
    json: made,
    text: `${tokens}\n\nA token is shown only now. Send it as "Authorization: Bearer TOKEN" to ${where}`,
  }
}

function rowOf(agent: AgentView): string[] {
  const state = agent.revoked
    ? 'revoked'
    : agent.live_calls > 0
      ? `${counted(agent.live_calls, 'call')} running`
      : 'quiet'
  return [
    agent.name,
    state,
    agent.seen_at ? ago(agent.seen_at) : 'never',
    agent.toolsets?.join(',') ?? 'all',
    agent.client ?? '',
  ]
}

async function list({ operator }: Operating): Promise<Output> {
  const agents = await operator.request('agents.list', {})
  const none = 'No agents yet. "swarmdeck connect CLIENT" shows how to connect one.'
  return { json: agents, text: table(['agent', 'state', 'seen', 'toolsets', 'client'], agents.map(rowOf), none) }
}

function end(method: 'agents.stop' | 'agents.revoke', done: string): (name: string) => Promise<void> {
  return operatorAction(async ({ operator }, name: string) => {
    const ended = await waitingFor(`the calls of ${name} to end`, operator.request(method, { name }))
    return { json: ended, text: `${name} is ${done}; ${counted(ended.cancelled, 'call')} cancelled.` }
  })
}

export function addAgent(program: Command): void {
  const agent = program.command('agent').description('add, list, stop or revoke agents')
  agent
    .command('add')
    .description('make agents, and print their tokens')
    .argument('<name...>', '1 to 64 of A-Za-z0-9._-')
    .option('--toolsets <a,b>', `only these of ${TOOLSETS.join(', ')}`, toolsetList)
    .action(operatorAction(add))
  agent.command('list').description('list the agents').action(operatorAction(list))
  agent
    .command('stop <name>')
    .description('cancel its calls, and end its program if Swarmdeck started it')
    .action(end('agents.stop', 'stopped'))
  agent.command('revoke <name>').description('stop it, and withdraw its tokens').action(end('agents.revoke', 'revoked'))
  examples(agent, {
    'swarmdeck agent add ada bo': 'two agents with every tool',
    'swarmdeck agent add cy --toolsets swarm,history': 'one that runs no commands',
  })
}
