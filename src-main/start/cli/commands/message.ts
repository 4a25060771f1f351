import type { Command } from 'commander'
import { operatorAction } from '../operate'

export function addMessage(program: Command): void {
  program
    .command('message')
    .description('write to an agent, which wakes it if it is idle')
    .argument('<agent>')
    .argument('<text>')
    .action(
      operatorAction(async ({ operator }, agent: string, text: string) => {
        const { away } = await operator.request('messages.send', { to: [agent], text })
        return {
          json: { to: agent, away: away !== undefined },
          text: away ? `${agent} is not running. The message waits until it is back.` : `Sent to ${agent}.`,
        }
      }),
    )
}
