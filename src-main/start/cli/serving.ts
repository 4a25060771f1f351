import type { Command } from 'commander'
import type { HostOptions } from '../../host/host'
import { hasProjects } from '../../base/workspace/locate'
import { stopOnSignals } from '../signals'
import { print, say } from './invocation'

/** Runs a host in this process until it is stopped, and then ends the process. `unattended` gives no address for a browser. */
export async function serveUntilStopped(command: Command, options: HostOptions, unattended = false): Promise<void> {
  const starting = import('../../host/host').then(({ startHost }) => startHost(options))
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
