import { type Command, Option } from 'commander'
import { OperatorClient } from '@shared/api/client'
import type { OpenLink } from '@shared/api/frames'
import { Failure } from '@shared/failure'
import { attachToHost } from '../../attach'
import { servedFile, stateDirOf } from '../../../base/workspace/state-folder'
import { examples, print, wholeNumber, workspaceOf } from '../invocation'
import { adoptLoginEnvironment } from '../login-environment'
import { refuseUnderAgent, waitingFor } from '../operate'
import { serveUntilStopped } from '../serving'

interface ServeOptions {
  port?: number
  trust?: boolean
  background?: boolean
}

async function serve({ port, trust, background }: ServeOptions, command: Command): Promise<void> {
  const root = workspaceOf(command)
  await adoptLoginEnvironment(background ? 'relay' : 'service')
  // A relay's host grants and prints nothing of the operator's, and its agents need no particular port.
  if (background) return serveUntilStopped(command, { root }, true)
  refuseUnderAgent()
  await serveUntilStopped(command, { root, trust, port: port ?? servedFile.read(stateDirOf(root))?.port })
}

async function runningHost(command: Command): Promise<OpenLink> {
  refuseUnderAgent()
  const root = workspaceOf(command)
  const link = await attachToHost(root)
  if (link) return link
  throw new Failure('no_host', `No host serves ${root}.`, { hint: '"swarmdeck" or "swarmdeck serve" starts one.' })
}

export async function printLink(command: Command, link: OpenLink): Promise<void> {
  const operator = new OperatorClient(link)
  try {
    const { mcp_url, pid } = await operator.request('host.info', {})
    const { ui_url } = await operator.request('host.link', {})
    print(command, { json: { mcp_url, ui_url, pid }, text: ui_url })
  } finally {
    operator.close()
  }
}

async function stop(command: Command): Promise<void> {
  const operator = new OperatorClient(await runningHost(command))
  const ended = operator.lost.next(new AbortController().signal)
  try {
    const { pid, root } = await operator.request('host.info', {})
    await operator.request('host.stop', {})
    await waitingFor('calls to end and rollbacks to finish', ended)
    print(command, { json: { stopped: true, pid }, text: `The host of ${root} has stopped.` })
  } finally {
    operator.close()
  }
}

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .description('run the host with no window')
    .option('--port <n>', 'the port, which is remembered; 0 picks one', wholeNumber(0, 65_535))
    .option('--trust', 'trust swarmdeck.yaml as it is now')
    .addOption(new Option('--background').hideHelp())
    .action(serve)
  examples(command, {
    'swarmdeck serve --port 7411': 'a port of your choice',
    'swarmdeck serve --trust --json': 'for a script: one line when ready',
  })
  program
    .command('link')
    .description('print a new one-use address of the workbench, for a browser')
    .action(async (_: unknown, self: Command) => printLink(self, await runningHost(self)))
  program
    .command('stop')
    .description('end the host: cancel every call and wait for rollbacks')
    .action((_: unknown, self: Command) => stop(self))
}
