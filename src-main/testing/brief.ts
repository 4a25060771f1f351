import path from 'node:path'
import { vi } from 'vitest'
import { launchHooks } from '../supervision/programs/hook-access'
import type { Brief } from '../supervision/programs/launcher'

export const BRIEF_TOKEN = 'secret-token'

/** What a launch would hand to its program, with its folders under `root`. */
export function briefIn(root: string, more: Partial<Brief> = {}): Brief {
  for (const name of ['CODEX_HOME', 'GEMINI_CLI_HOME', 'CLAUDE_CONFIG_DIR']) vi.stubEnv(name, undefined)
  const folder = path.join(root, 'launch')
  const hookProgram = { command: '/usr/bin/node', args: ['/opt/hook.js'], env: {} }
  return {
    launch: 'launch_1',
    task: '--help me',
    prompt: '--help me',
    furtherArgs: [],
    unattended: false,
    tools: { allowed: ['context', 'commit_and_land'], asked: ['meta_exec'] },
    allowedCommands: [],
    worktree: path.join(root, 'worktree'),
    repositories: [path.join(root, 'shop')],
    url: 'http://127.0.0.1:4000/mcp',
    token: BRIEF_TOKEN,
    hooks: launchHooks(hookProgram, 'program', { folder, origin: 'http://127.0.0.1:4000', token: BRIEF_TOKEN }),
    servers: new Map([['docs', { command: 'docs-server', env: { KEY: '${NO_SUCH_NAME:-fallback}' } }]]),
    folder,
    lastingFolder: path.join(root, 'lasting'),
    ...more,
  }
}
