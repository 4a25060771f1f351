import { spawn } from 'node:child_process'
import { once } from 'node:events'
import os from 'node:os'
import { createInterface } from 'node:readline'
import { WebSocket } from 'ws'
import { z } from 'zod'
import { OperatorClient } from '@shared/api/client'
import type { OpenLink } from '@shared/api/frames'
import { openWebSocket } from '@shared/api/web-socket'
import { codeOf, errorSchema, Failure } from '@shared/failure'
import { ownCommand } from '../host/installation'
import { liveAddress, stateDirOf } from '../base/workspace/state-folder'

// A host under the heaviest load still answers well within this.
const HANDSHAKE_MS = 15_000

// Some clients signal every descendant of their MCP servers when they exit. So a process in between starts the host
// and exits at once, which leaves the host to the system. The host's first line still comes through the pipe.
const START_AND_EXIT = `require('node:child_process')
  .spawn(process.execPath, process.argv.slice(1), { detached: true, windowsHide: true, stdio: ['ignore', 1, 'ignore'] })
  .unref()`

/** A link to the running host of this workspace, if any. Open the link at once, and only once. */
export async function attachToHost(root: string): Promise<OpenLink | undefined> {
  const address = liveAddress(stateDirOf(root))
  if (!address) return undefined
  const connect = (url: string, protocols: string[]): WebSocket =>
    new WebSocket(url, protocols, { handshakeTimeout: HANDSHAKE_MS, maxPayload: 0 })
  try {
    return await openWebSocket(address.origin, address.token, connect)
  } catch (error) {
    // The file is a crashed host's, whose process id has passed to another.
    if (codeOf(error) === 'host_unreachable') return undefined
    throw error
  }
}

/** Resolves when the new host serves, or has found that another does. */
async function startInBackground(root: string): Promise<void> {
  const { command, args, env } = ownCommand('serve', '--background', '--json', '--workspace', root)
  const child = spawn(command, ['-e', START_AND_EXIT, '--', ...args], {
    cwd: os.tmpdir(),
    env: { ...process.env, ...env },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const firstLine = new Promise<string>((resolve) => {
    createInterface(child.stdout)
      .once('line', resolve)
      .once('close', () => resolve('{}'))
  })
  const [line] = await Promise.all([firstLine, once(child, 'exit')])
  child.stdout.destroy()
  const { error } = z.object({ error: errorSchema.optional() }).parse(JSON.parse(line))
  if (error && error.code !== 'host_running') throw Failure.from(error)
}

/** A client of the workspace's host. If none runs, one is started, and it stays until `swarmdeck stop`. */
export async function findOrStartHost(root: string): Promise<OperatorClient> {
  const link = (await attachToHost(root)) ?? (await startInBackground(root).then(() => attachToHost(root)))
  if (link) return new OperatorClient(link)
  throw new Failure('host_unreachable', `No host for ${root} could be started or reached.`, {
    hint: 'Run "swarmdeck serve" there to see why.',
  })
}
