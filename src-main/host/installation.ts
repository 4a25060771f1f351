import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { HostInfo } from '@shared/api/host'
import { version } from '../../package.json'

export const VERSION = version

// Two folders up, both from this source file and from the bundle in out/main.
const OUT_DIR = path.join(path.dirname(fileURLToPath(import.meta.url)), '..', '..', 'out')

export const RENDERER_DIR = path.join(OUT_DIR, 'renderer')

/** How to run this very installation's command line, whatever is on the PATH. The desktop app's binary serves as Node. */
export function ownCommand(...args: string[]): HostInfo['relay'] {
  const home = process.env.SWARMDECK_HOME
  return {
    command: process.execPath,
    args: [path.join(OUT_DIR, 'main', 'cli.js'), ...args],
    env: {
      ...(process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {}),
      ...(home ? { SWARMDECK_HOME: path.resolve(home) } : {}),
    },
  }
}

/** One of the small programs that are built beside the command line. */
export function ownProgram(name: 'hook' | 'demo-agent'): HostInfo['relay'] {
  const env: Record<string, string> = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {}
  return { command: process.execPath, args: [path.join(OUT_DIR, 'main', `${name}.js`)], env }
}

/** The program that carries an agent program's command hooks to the host. */
export function hookCommand(): HostInfo['relay'] {
  return ownProgram('hook')
}

export function relayCommand(root: string): HostInfo['relay'] {
  return ownCommand('mcp', '--workspace', root)
}
