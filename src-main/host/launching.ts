import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { type LaunchRequest, launchRequestSchema, launchViewSchema } from '@shared/launches'
import { findProgram } from '../supervision/launching/find-program'
import { LaunchTable } from '../supervision/launching/launch-table'
import { launchersOf } from '../supervision/launching/launchers'
import { Launches } from '../supervision/launching/launches'
import { McpServers } from '../supervision/launching/mcp-servers'
import { OwnTerminal } from '../supervision/launching/own-terminal'
import { CLIENTS, setupOf } from '../supervision/launching/setups'
import { explain } from '../base/process/internal-error'
import type { Terminal } from '../supervision/terminals/terminal'
import { show } from '../supervision/terminals/viewer'
import { mcpTrustMethod } from '../entry/tools/automations/mcp-trust'
import type { Core } from './core'
import { relayCommand } from './installation'
import type { Part } from './part'
import type { WorktreesPart } from './worktrees'

export interface LaunchingPart extends Part {
  launches: Launches
}

/** Agents' programs with their terminals, clients' set-up, and trust in the workspace's MCP servers. */
export function wireLaunching(core: Core, worktrees: WorktreesPart): LaunchingPart {
  const { root, settings, log } = core
  const table = new LaunchTable(core.store, core.events)
  const servers = new McpServers(core)
  let url = ''
  const launches = new Launches({
    ...core,
    table,
    servers,
    mcpUrl: () => url,
    openWorkplace: ({ task, task_key: taskKey, projects }, agent, call) =>
      worktrees.openWorkplace({ agent, task, taskKey, projects }, call.cause),
  })
  const trustMethod = mcpTrustMethod(servers)

  const addOne = async (
    request: LaunchRequest,
    origin: 'queue' | 'own_terminal',
    cause: Cause,
  ): Promise<{ launch: string }> => {
    const launch = newId('launch')
    await launches.add(new Map([[launch, request]]), origin, cause)
    return { launch }
  }
  const terminalOf = (id: string): Terminal => {
    const terminal = launches.live(id)?.terminal
    if (terminal) return terminal
    throw new Failure('no_terminal', `The program of “${table.get(id).title}” is not running in a terminal here.`)
  }
  const ownTerminalOf = (id: string): OwnTerminal | undefined => {
    const running = launches.live(id)?.running
    return running instanceof OwnTerminal ? running : undefined
  }

  return {
    launches,
    methods: { [trustMethod.name]: trustMethod },
    handlers: {
      'clients.list': () => CLIENTS.map((client) => setupOf(client, relayCommand(root))),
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
        const byId = new Map(requests.map((request) => [newId('launch'), request]))
        await launches.add(byId, 'queue', cause)
        return [...byId.keys()].map((launch) => ({ launch }))
      },
      'launches.repeat': ({ launch }, { cause }) =>
        addOne(launchRequestSchema.parse(table.get(launch)), 'queue', cause),
      'launches.begin': (request, { cause }) => addOne(request, 'own_terminal', cause),
      'launches.limit': ({ at_once }, { cause }) => {
        table.setAtOnce(at_once, cause)
        launches.advance()
        return {}
      },
      'launches.stop': async (input, { cause }) => {
        await launches.stop(input.launches, cause)
        return {}
      },
      'launches.dismiss': (input, { cause }) => {
        table.dismiss(input.launches, cause)
        return {}
      },
      'launches.started': ({ launch, pid }) => {
        const terminal = ownTerminalOf(launch)
        terminal?.started(pid)
        return { wanted: terminal !== undefined }
      },
      'launches.exited': async ({ launch, code, signal }) => {
        ownTerminalOf(launch)?.report({ code, signal })
        await launches.live(launch)?.ended
        return table.get(launch)
      },
      'terminals.type': ({ launch, keys }) => {
        terminalOf(launch).type(keys)
        return {}
      },
      'terminals.resize': ({ launch, cols, rows }) => {
        terminalOf(launch).resize({ cols, rows })
        return {}
      },
      'terminals.submit': async ({ launch, text }) => {
        await terminalOf(launch).submit(text)
        return {}
      },
      'mcp_servers.list': () => servers.list(),
      'mcp_servers.trust': ({ server, hash }, { cause }) => servers.trust(server, cause, hash),
      'mcp_servers.distrust': ({ server }, { cause }) => {
        servers.distrust(server, cause)
        return {}
      },
    },
    feeds: {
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
    },
    async start({ mcpUrl, brief }) {
      url = mcpUrl
      await launches.recover()
      if (!brief) launches.open()
    },
    close: () => launches.close(),
  }
}
