import type { Server } from '../mcp-servers'
import { briefed, type Client, expanded, json, type Launcher, SERVER_NAME, serversOf, stdioEntry } from './client'

function entryOf({ command, args = [], env, url, headers }: Server): Record<string, unknown> {
  if (command === undefined) return { type: 'remote', url, headers, enabled: true }
  return { type: 'local', command: [command, ...args], environment: env, enabled: true }
}

export const opencode: Client & Launcher = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  install: 'npm install -g opencode-ai',
  setup: (relay) => ({ file: 'opencode.json', config: json({ mcp: { [SERVER_NAME]: entryOf(stdioEntry(relay)) } }) }),
  plan(brief) {
    const mcp = Object.fromEntries(serversOf(brief).map(([name, server]) => [name, entryOf(expanded(server))]))
    const prompt = briefed(brief.task)
    return {
      args: brief.unattended ? ['run', '--', prompt] : [`--prompt=${prompt}`],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp }) },
    }
  },
}
