import { randomInt } from 'node:crypto'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { codeOf, Failure } from '@shared/failure'
import { namesIn, readStateFile, statIfPresent } from '../../base/git/files'
import type { Environment } from '../../base/process/spawn'
import { stateHome } from '../../base/workspace/state-folder'

export const PORTS_EACH = 10
// Above the ports that development servers choose, and below those that systems give to outgoing connections.
const FIRST_PORT = 20_000
const BLOCKS = 1200

/** What a command or an agent in a worktree is told. `root` is the checkout that the worktree is a copy of. */
export function worktreeEnvironment(root: string, port: number | undefined): Environment {
  return { SWARMDECK_ROOT: root, SWARMDECK_PORT: port?.toString() }
}

function portsFrom(first: number): number[] {
  return Array.from({ length: PORTS_EACH }, (_, offset) => first + offset)
}

/**
 * The first of the ten ports of `folder`, which are its own for as long as it exists. Each ten are a file beside the
 * state folders, so that the hosts of other workspaces keep off them too.
 */
export async function leasePorts(folder: string): Promise<number> {
  const leases = path.join(stateHome(), 'ports')
  for (const name of namesIn(leases)) {
    const holder = readStateFile(leases, name)
    if (holder === folder) return Number(name)
    if (holder && !statIfPresent(holder)) fs.rmSync(path.join(leases, name), { force: true })
  }
  fs.mkdirSync(leases, { recursive: true })
  const start = randomInt(BLOCKS)
  for (let step = 0; step < BLOCKS; step++) {
    const first = FIRST_PORT + ((start + step) % BLOCKS) * PORTS_EACH
    const lease = path.join(leases, String(first))
    if (!createLease(lease, folder)) continue
    if ((await Promise.all(portsFrom(first).map(isFree))).every(Boolean)) return first
    fs.rmSync(lease)
  }
  throw new Failure('no_ports', `All ${BLOCKS} sets of ports for worktrees are in use.`)
}

function createLease(file: string, folder: string): boolean {
  try {
    fs.writeFileSync(file, folder, { flag: 'wx' })
    return true
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false
    throw error
  }
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = net.createServer((socket) => socket.destroy()).once('error', () => resolve(false))
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}
