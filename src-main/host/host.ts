import { setImmediate as nextTurn } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import type { OpenLink } from '@shared/api/frames'
import type { HostInfo } from '@shared/api/host'
import { CODE_PARAMETER } from '@shared/api/web-socket'
import { OPERATOR } from '@shared/events'
import { codeOf } from '@shared/failure'
import { realFolder } from '../base/workspace/root'
import { missingNamesWarning } from '../coordination/missing-names'
import { McpEndpoint } from '../entry/endpoint/endpoint'
import { HookRoute, HOOKS_PATH } from '../entry/hooks/hook-route'
import { OperatorAccess } from '../entry/operator/access'
import type { HostControl } from '../entry/operator/handlers/host'
import { OperatorLinks } from '../entry/operator/links'
import { OperatorServer } from '../entry/operator/server'
import type { Toolbox } from '../entry/tools/toolbox'
import { type Core, hostLog, openCore } from './core'
import { buildDispatcher, buildToolbox, type Extras } from './entrances'
import { relayCommand, RENDERER_DIR, VERSION } from './installation'
import { followWorkspace } from './relocation'
import { startParts } from './lifecycle'
import { takeOwnership } from '../base/workspace/ownership'
import { buildParts } from './parts'
import { originOf, Port, takePort } from '../entry/http/port'
import { requireGit } from '../base/git/version'
import { addressFile, makeStateDir } from '../base/workspace/state-folder'
import { Teardown } from './teardown'

const MCP_PATH = '/mcp'

export interface HostOptions {
  root: string
  /** 0 picks one. Without it: the remembered port, or while that is taken a free one, with a warning. */
  port?: number
  /** Trusts `swarmdeck.yaml` as it is now. */
  trust?: boolean
  /** For one command of the command line: nobody else can find this host, and it leaves the remembered port alone. */
  brief?: boolean
  extras?: Extras
}

export interface Host extends HostControl {
  core: Core
  /** The operator API, within this process. */
  link: OpenLink
  warnings: string[]
  /** Resolves when the host has ended, however it was stopped. */
  stopped: Promise<void>
}

/** Starts the workspace's one host. Throws `host_running` if another is running. */
export async function startHost(options: HostOptions): Promise<Host> {
  // V8 would let the heap grow to four times what is in use, and a larger host takes longer to start each git.
  setFlagsFromString('--heap-growing-percent=100')
  const root = realFolder(options.root)
  const stateDir = makeStateDir(root)
  await requireGit()
  const log = hostLog(stateDir)
  const teardown = new Teardown(log)
  let links: OperatorLinks | undefined
  // Last of all, so that a client who sees its link close can start the next host.
  teardown.add(() => links?.close())
  try {
    teardown.add(await takeOwnership(root, stateDir))
    const core = openCore(root, stateDir, log)
    teardown.add(() => core.store.close())
    teardown.add(() => core.calls.journal.close())
    teardown.add(() => core.repositories.close())
    teardown.add(() => core.programs.endAll())
    await core.programs.endAll()
    await followWorkspace(core)
    if (options.trust) core.settings.trust({ actor: OPERATOR })
    const served = await serve(core, options, teardown)
    links = served.links
    return served.host
  } catch (error) {
    if (codeOf(error) !== 'host_running') log.error('The host could not start.', error)
    await teardown.run()
    throw error
  }
}

async function serve(
  core: Core,
  options: HostOptions,
  teardown: Teardown,
): Promise<{ host: Host; links: OperatorLinks }> {
  const { root, stateDir, log, agents, calls } = core
  const { brief = false } = options
  const port = new Port(log)
  teardown.add(() => port.close())
  const { origin, warnings } = brief
    ? { origin: originOf(await port.listen(0)), warnings: [] }
    : await takePort(port, core, options.port)
  const missing = options.trust && (await missingNamesWarning(core.settings.state().text ?? '', core))
  if (missing) warnings.push(missing)
  const access = new OperatorAccess(core.store)
  const info: HostInfo = {
    version: VERSION,
    root,
    state_dir: stateDir,
    mcp_url: origin + MCP_PATH,
    pid: process.pid,
    started_at: Date.now(),
    relay: relayCommand(root),
  }
  const control: HostControl = {
    info,
    uiUrl: () => `${origin}/#${CODE_PARAMETER}=${access.newCode()}`,
    stop: () => teardown.run(),
  }

  const parts = buildParts(core, info.mcp_url, () => toolbox.views())
  const toolbox: Toolbox = buildToolbox(core, parts)
  const endpoint = new McpEndpoint({ toolbox, agents, journal: calls.journal, log, version: VERSION })
  const links = new OperatorLinks(buildDispatcher(core, parts, toolbox, control, options.extras), log)
  const operator = new OperatorServer(links, access, RENDERER_DIR)
  await startParts(core, parts, brief, teardown)

  teardown.add(() => endpoint.close())
  teardown.add(async () => {
    port.stopListening()
    await calls.close()
    // The answers of the cancelled calls go out first.
    await nextTurn()
    links.drain()
  })
  const hooks = new HookRoute({ agents, journal: calls.journal, log, hear: (hook) => parts.steering.hear(hook) })
  const routeOf = (url = ''): Pick<HookRoute, 'handle'> | OperatorServer =>
    url.split('?')[0] === MCP_PATH ? endpoint : url.startsWith(HOOKS_PATH) ? hooks : operator
  port.serve({
    request: (request, response) => routeOf(request.url).handle(request, response),
    upgrade: (request, socket, head) => operator.upgrade(request, socket, head),
  })
  if (!brief) {
    addressFile.write(stateDir, { pid: process.pid, origin, token: access.localToken })
    log.info([`Swarmdeck ${VERSION} serves ${root} at ${origin}, as process ${process.pid}.`, ...warnings].join(' '))
    teardown.add(() => {
      log.info('The host is shutting down.')
      addressFile.remove(stateDir)
    })
  }
  const link: OpenLink = (listener) => links.open(listener)
  return { host: { ...control, core, link, warnings, stopped: teardown.done }, links }
}
