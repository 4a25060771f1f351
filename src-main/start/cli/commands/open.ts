import fs from 'node:fs'
import type { Command } from 'commander'
import { attachToHost } from '../../attach'
import { hasProjects, locateWorkspace, wasServed } from '../../../base/workspace/locate'
import { globalOptions, say } from '../invocation'
import { openWindow } from '../open-window'
import { refuseUnderAgent, requireWorkspace } from '../operate'
import { printLink, serveUntilStopped } from './serve'

async function open(dir: string | undefined, command: Command): Promise<void> {
  if (dir !== undefined && /^[\w-]+$/.test(dir) && !fs.existsSync(dir)) {
    command.error(`error: '${dir}' is neither a command nor a folder`)
  }
  refuseUnderAgent()
  const named = dir ?? globalOptions(command).workspace
  const root = locateWorkspace(named)
  const run = await openWindow(named !== undefined || wasServed(root) || hasProjects(root) ? root : undefined)
  if ('exitCode' in run) {
    process.exitCode = run.exitCode
    return
  }
  requireWorkspace(root)
  say(`${run.unavailable} The workbench is served to a browser instead.`)
  const link = await attachToHost(root)
  await (link ? printLink(command, link) : serveUntilStopped(command, { root }))
}

export function addOpen(program: Command): void {
  program
    .usage('[options] [dir]\n       swarmdeck [options] <command>')
    .argument('[dir]', 'open the window on this workspace')
    .action((dir: string | undefined) => open(dir, program))
}
