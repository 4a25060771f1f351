// Git 2.54 runs the hooks that its config names, and cannot yet switch them off by event. There, each is named.
import { spawnSync } from 'node:child_process'
import { LRUCache } from 'lru-cache'
import { childEnvironment } from '../process/spawn'

// Asking blocks the host, so an answer serves for a moment.
const byFolder = new LRUCache<string, string[]>({ max: 1000, ttl: 2000 })
let needsNames = false

export function noteGitVersion(major: number, minor: number): void {
  needsNames = major === 2 && minor === 54
}

/** The `key=value` settings that switch off those hooks in a folder. None for any other git. */
export function namedHooksOff(dir: string): string[] {
  if (!needsNames) return []
  let settings = byFolder.get(dir)
  if (!settings) byFolder.set(dir, (settings = read(dir)))
  return settings
}

function read(dir: string): string[] {
  const args = ['config', '-z', '--name-only', '--get-regexp', '^hook\\..+\\.event$']
  const { stdout, status } = spawnSync('git', args, { cwd: dir, env: childEnvironment(), windowsHide: true })
  const keys = status === 0 ? stdout.toString().split('\0').slice(0, -1) : []
  return [...new Set(keys)].map((key) => key.replace(/event$/, 'enabled=false'))
}
