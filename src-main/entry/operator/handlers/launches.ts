import type { HostInfo } from '@shared/api/host'
import type { Cause } from '@shared/events'
import { type LaunchRequest, launchRequestSchema, launchViewSchema } from '@shared/launches'
import { explain } from '../../../base/process/internal-error'
import type { Log } from '../../../base/process/log'
import type { Settings } from '../../../base/workspace/settings'
import { findProgram } from '../../../supervision/launching/find-program'
import type { Order } from '../../../supervision/launching/launch'
import type { LaunchTable } from '../../../supervision/launching/launch-table'
import { launchersOf } from '../../../supervision/launching/launchers'
import type { Launches } from '../../../supervision/launching/launches'
import type { McpServers } from '../../../supervision/launching/mcp-servers'
import { CLIENTS, setupOf } from '../../../supervision/launching/setups'
import { show } from '../../../supervision/terminals/viewer'
import type { TaskQueue } from '../../../supervision/tasks/queue'
import type { Feeds, Handlers } from '../dispatcher'

interface Needs {
  root: string
  relay: HostInfo['relay']
  forHooks: { hookProgram: HostInfo['relay']; stateDir: string }
  settings: Settings
  log: Log
  launches: Launches
  table: LaunchTable
  servers: McpServers
  queue: TaskQueue
}

/** Agents' programs with their terminals, clients' set-up, and trust in the workspace's MCP servers. */
export function launchHandlers(needs: Needs): Handlers {
  const { root, relay, forHooks, settings, log, launches, table, servers, queue } = needs
  const addOne = async (request: LaunchRequest, order: () => Order, cause: Cause): Promise<{ launch: string }> => {
    await launches.requireStartable([request])
    const [launch = ''] = launches.enqueue([order()], cause)
    return { launch }
  }
  return {
    'clients.list': () => CLIENTS.map((client) => setupOf(client, relay, forHooks)),
    'launchers.list': () =>
      Promise.all(
        launchersOf(settings.current()).map(async (launcher) => {
          const problem = await findProgram(launcher, root).then(
            () => undefined,
            (error: unknown) => explain(error, 'launchers.list', log),
          )
          return { name: launcher.name, title: launcher.title, problem }
        }),
      ),
    'launches.list': () => ({
      launches: table.list().map((launch) => launchViewSchema.parse(launch)),
      at_once: table.atOnce(),
    }),
    'launches.add': async ({ requests }, { cause }) => {
      await launches.requireStartable(requests)
      const orders = requests.map((request): Order => ({ ...request, origin: 'queue' }))
      return launches.enqueue(orders, cause).map((launch) => ({ launch }))
    },
    'launches.repeat': ({ launch }, { cause }) => {
      const request = launchRequestSchema.parse(table.get(launch))
      return addOne(request, () => queue.orderAgain(launch) ?? { ...request, origin: 'queue' }, cause)
    },
    'launches.begin': (request, { cause }) => addOne(request, () => ({ ...request, origin: 'own_terminal' }), cause),
    'launches.limit': ({ at_once }, { cause }) => {
      table.setAtOnce(at_once, cause)
      launches.advance()
    },
    'launches.stop': (input, { cause }) => launches.stop(input.launches, cause),
    'launches.dismiss': async (input, { cause }) => {
      await launches.giveUp(input.launches)
      table.dismiss(input.launches, cause)
    },
    'launches.started': ({ launch, pid }) => {
      const terminal = launches.ownTerminalOf(launch)
      terminal?.started(pid)
      return { wanted: terminal !== undefined }
    },
    'launches.exited': async ({ launch, code, signal }) => {
      launches.ownTerminalOf(launch)?.report({ code, signal })
      await launches.live(launch)?.ended
      return table.get(launch)
    },
    'terminals.type': ({ launch, keys }) => launches.terminalOf(launch).type(keys),
    'terminals.resize': ({ launch, cols, rows }) => launches.terminalOf(launch).resize({ cols, rows }),
    'mcp_servers.list': () => servers.list(),
    'mcp_servers.trust': ({ server, hash }, { cause }) => servers.trust(server, cause, hash),
    'mcp_servers.distrust': ({ server }, { cause }) => servers.distrust(server, cause),
  }
}

export function launchFeeds(launches: Launches, table: LaunchTable): Feeds {
  return {
    terminal: ({ launch }, viewer) => {
      const terminal = launches.live(launch)?.terminal
      if (terminal) viewer.signal.addEventListener('abort', show(terminal.screen, viewer))
      else viewer.push(table.lastScreen(launch) ?? { reset: true, data: '' })
    },
    'launch.program': ({ launch }, caller) => {
      const live = launches.runInOwnTerminal(launch, ({ command, cwd, env = {} }) =>
        caller.push({ program: { command: [...command], cwd, env } }),
      )
      caller.signal.addEventListener('abort', () => void live.stop('Its terminal was closed.'))
      void live.ended.then(({ evidence }) => caller.push({ ending: evidence }))
    },
  }
}
