import { type BrowserWindow, dialog } from 'electron'
import type { OperatorClient } from '@shared/api/client'

export type Leaving = 'keep-running' | 'quit' | 'stay'

const CHOICES: readonly { label: string; leaving: Leaving }[] = [
  { label: 'Leave agents running', leaving: 'keep-running' },
  { label: 'Stop and quit', leaving: 'quit' },
  { label: 'Cancel', leaving: 'stay' },
]

/** What quitting would cut short, such as "2 running calls". */
async function workInHand(client: OperatorClient): Promise<string[]> {
  const [calls, sessions, { launches }] = await Promise.all([
    client.request('calls.list', { filter: 'status:live', limit: 1 }),
    client.request('sessions.list', {}),
    client.request('launches.list', {}),
  ])
  const counts = {
    'running call': calls.matching,
    'active session': sessions.filter(({ state }) => state === 'active').length,
    'started agent': launches.filter(({ state }) => state !== 'exited').length,
  }
  return Object.entries(counts).flatMap(([name, count]) =>
    count > 0 ? [`${count} ${name}${count > 1 ? 's' : ''}`] : [],
  )
}

/** Asks only if agents are at work, or if that cannot be found out. */
export async function askBeforeQuitting(client: OperatorClient, parent: BrowserWindow | undefined): Promise<Leaving> {
  const work = await workInHand(client).catch(() => undefined)
  if (work?.length === 0) return 'quit'
  const options: Electron.MessageBoxOptions = {
    type: 'question',
    message: work ? `Agents are at work: ${new Intl.ListFormat('en').format(work)}.` : 'Agents may be at work.',
    detail:
      'Quitting cancels their calls and ends the programs that Swarmdeck started. Sessions and edits are kept.\n\n' +
      'If you leave them running, only the window closes. Open the workspace again to watch, or run "swarmdeck stop" to end them.',
    buttons: CHOICES.map(({ label }) => label),
    defaultId: 0,
    cancelId: CHOICES.length - 1,
    noLink: true,
  }
  const { response } = await (parent ? dialog.showMessageBox(parent, options) : dialog.showMessageBox(options))
  return CHOICES[response]?.leaving ?? 'stay'
}
