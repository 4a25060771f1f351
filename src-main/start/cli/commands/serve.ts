import { type Command, Option } from 'commander'
import { OperatorClient } from '@shared/api/client'
import type { OpenLink } from '@shared/api/frames'
import { Failure } from '@shared/failure'
import type { HostOptions } from '../../../host/host'
import { hasProjects } from '../../../base/workspace/locate'
import { stopOnSignals } from '../../signals'
import { examples, print, say, wholeNumber, workspaceOf } from '../invocation'
import { attachToHost } from '../../attach'
import { servedFile, stateDirOf } from '../../../base/workspace/state-folder'
import { adoptLoginEnvironment } from '../login-environment'
import { refuseUnderAgent, waitingFor } from '../operate'

/** Runs a host in this process until it is stopped, and then ends the process. `unattended` gives no address for a browser. */
export async function serveUntilStopped(command: Command, options: HostOptions, unattended = false): Promise<void> {
  const starting = import('../../../host/host').then(({ startHost }) => startHost(options))
  stopOnSignals(() => {
    say('Stopping. A second signal exits at once.')
    starting.then((host) => host.stop()).catch(() => {})
  })
  const host = await starting
  const { log, settings } = host.core
  process.on('unhandledRejection', (error) => log.error('Work in the background failed.', error))
  process.on('uncaughtExceptionMonitor', (error) => log.error('The host has crashed.', error))

  const { root, mcp_url, pid } = host.info
  const ui_url = unattended ? undefined : host.uiUrl()
  print(command, {
    json: { mcp_url, ui_url, pid },
    text: `Swarmdeck serves ${root}\n  Workbench  ${ui_url} (opens once)\n  Agents     ${mcp_url}\nCtrl+C stops it.`,
  })
  for (const warning of host.warnings) say(warning)
  if (!hasProjects(root)) say(`${root} is not a git repository, and holds none yet.`)
  if (settings.awaitsTrust()) say('Lands wait until you have read swarmdeck.yaml and run "swarmdeck trust".')
  else if (!settings.state().trusted)
    say('swarmdeck.yaml has changed. The old version applies until "swarmdeck trust".')
  await host.stopped
  // Everything is saved by now, and a handle that some library still holds must not keep the process.
  process.exit()
}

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
