import { setImmediate as nextTurn } from 'node:timers/promises'
import type { OpenLink } from '@shared/api/frames'
import type { HostInfo } from '@shared/api/host'
import { CODE_PARAMETER } from '@shared/api/web-socket'
import { OPERATOR } from '@shared/events'
import { messageOf } from '@shared/failure'
import { missingNamesWarning } from '../coordination/missing-names'
import { OperatorAccess } from '../entry/operator/access'
import { Dispatcher, type Feeds, type Handlers } from '../entry/operator/dispatcher'
import { OperatorLinks } from '../entry/operator/links'
import { OperatorServer } from '../entry/operator/server'
import { realFolder } from '../base/workspace/root'
import { type Core, openCore } from './core'
import { relayCommand, RENDERER_DIR, VERSION } from './installation'
import { wireMcp } from './mcp'
import { type HostControl, wireOperator } from './operator'
import { takeOwnership } from './ownership'
import type { Part } from './part'
import { wireParts } from './parts'
import { originOf, Port } from './port'
import { requireGit } from './requirements'
import { wireSettings } from './settings'
import { addressFile, makeStateDir, servedFile } from './state-folder'
import { Teardown } from './teardown'
import { wireUpkeep } from './upkeep'

const MCP_PATH = '/mcp'

export interface HostOptions {
  root: string
  /** 0 picks one. Without it: the remembered port, or while that is taken a free one, with a warning. */
  port?: number
  /** Trusts `swarmdeck.yaml` as it is now. */
  trust?: boolean
  /** For one command of the command line: nobody else can find this host, and it leaves the remembered port alone. */
  brief?: boolean
  /** A part that whoever starts the host brings along, as the demo does its presenter's controls. */
  guest?: Part
}

export interface Host extends HostControl {
  core: Core
  /** The operator API, within this process. */
  link: OpenLink
  warnings: string[]
  /** Resolves when the host has ended, whoever stopped it. */
  stopped: Promise<void>
}

/** Starts the workspace's one host. Throws `host_running` if it has one already. */
export async function startHost(options: HostOptions): Promise<Host> {
  const root = realFolder(options.root)
  const stateDir = makeStateDir(root)
  await requireGit()
  const teardown = new Teardown()
  let links: OperatorLinks | undefined
  // Last of all, so that a client who sees its link close can start the next host.
  teardown.add(() => links?.close())
  try {
    teardown.add(await takeOwnership(root, stateDir))
    const core = await openHostCore(root, stateDir, teardown)
    if (options.trust) core.settings.trust({ actor: OPERATOR })
    const served = await serve(core, options, teardown)
    links = served.links
    return served.host
  } catch (error) {
    teardown.log?.error('The host could not start.', error)
    await teardown.run()
    throw error
  }
}

async function openHostCore(root: string, stateDir: string, teardown: Teardown): Promise<Core> {
  const core = openCore(root, stateDir)
  teardown.log = core.log
  teardown.add(() => core.store.close())
  teardown.add(() => core.calls.journal.close())
  teardown.add(() => core.repositories.close())
  teardown.add(() => core.programs.endAll())
  await core.programs.endAll()
  return core
}

async function takePort(
  port: Port,
  { root, stateDir }: Core,
  options: HostOptions,
): Promise<{ origin: string; warnings: string[] }> {
  if (options.brief) return { origin: originOf(await port.listen(0)), warnings: [] }
  const wanted = options.port ?? servedFile.read(stateDir)?.port ?? 0
  let number: number
  try {
    number = await port.listen(wanted)
  } catch (error) {
    if (options.port !== undefined) throw error
    number = await port.listen(0)
    const warning = `${messageOf(error)} This run uses ${number}, so agents that were given the old address cannot connect.`
    return { origin: originOf(number), warnings: [warning] }
  }
  servedFile.write(stateDir, { root, port: number })
  return { origin: originOf(number), warnings: [] }
}

function linksTo(parts: Part[], core: Core): OperatorLinks {
  const handlers: Handlers = {}
  const feeds: Feeds = {}
  for (const part of parts) {
    Object.assign(handlers, part.handlers)
    Object.assign(feeds, part.feeds)
  }
  return new OperatorLinks(new Dispatcher(handlers, feeds, core.calls), core.log)
}

async function serve(
  core: Core,
  options: HostOptions,
  teardown: Teardown,
): Promise<{ host: Host; links: OperatorLinks }> {
  const { root, stateDir, log } = core
  const { brief = false, guest = {} } = options
  const port = new Port(log)
  teardown.add(() => port.close())
  const { origin, warnings } = await takePort(port, core, options)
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

  const wired = wireParts(core)
  const mcp = wireMcp(core, wired.parts, wired.rider)
  const parts = [wireOperator(core, control), wireSettings(core), wireUpkeep(core), ...wired.parts, mcp, guest]
  const links = linksTo(parts, core)
  const operator = new OperatorServer(links, access, RENDERER_DIR)
  for (const part of parts) {
    teardown.add(() => part.close?.())
    await part.start?.({ mcpUrl: info.mcp_url, brief })
  }

  teardown.add(async () => {
    port.stopListening()
    await core.calls.close()
    // The answers of the cancelled calls go out first.
    await nextTurn()
    links.drain()
  })
  port.serve({
    request: (request, response) =>
      (request.url?.split('?')[0] === MCP_PATH ? mcp : operator).handle(request, response),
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
