import type { Command } from 'commander'
import { keyedTitle } from '@shared/sentences'
import type { SessionView } from '@shared/sessions'
import { wholeNumber } from '../invocation'
import { operatorAction } from '../operate'
import { ago, table } from '../terminal-text'

function rowOf(view: SessionView): string[] {
  const title = keyedTitle(view)
  return [view.session, view.agent, view.state, ago(view.active_at), String(view.changed.length), title]
}

export function addSessions(program: Command): void {
  program
    .command('sessions')
    .description('list sessions, live ones first')
    .option('--limit <n>', 'how many', wholeNumber(1))
    .action(
      operatorAction(async ({ operator }, { limit }: { limit?: number }) => {
        const views = await operator.request('sessions.list', { limit })
        const headings = ['session', 'agent', 'state', 'active', 'changed', 'task']
        return {
          json: views,
          text: table(headings, views.map(rowOf), 'No sessions yet. An agent begins one with task_start.'),
        }
      }),
    )

  program
    .command('end')
    .description('end a session: its edits are saved, and its claims are freed')
    .argument('<session>')
    .action(
      operatorAction(async ({ operator }, session: string) => {
        const ended = await operator.request('sessions.end', { session })
        const edits = ended.saved
          ? `Its edits are saved: "swarmdeck restore ${session}" brings them back.`
          : 'It left no edits.'
        return { json: ended, text: `The session has ended. ${edits}` }
      }),
    )

  program
    .command('restore')
    .description("bring an ended session's saved edits back into a worktree")
    .argument('<session>')
    .action(
      operatorAction(async ({ operator }, session: string) => {
        const view = await operator.request('sessions.restore', { session })
        return {
          json: view,
          text: `The edits are back, as ${view.agent}'s session ${view.session}, in\n${view.worktree}`,
        }
      }),
    )
}
