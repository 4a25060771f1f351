import type { Adapter } from '../adapter'
import { stdioEntry } from '../client'
import { chosenArgs } from '../launcher'
import { expanded, json, type Server, SERVER_NAME, serversOf } from '../mcp-config'

function entryOf({ command, args = [], env, url, headers }: Server): Record<string, unknown> {
  if (command === undefined) return { type: 'remote', url, headers, enabled: true }
  return { type: 'local', command: [command, ...args], environment: env, enabled: true }
}

export const opencode: Adapter = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  install: 'npm install -g opencode-ai',
  waking: { by: 'paste' },
  setup: (relay) => ({ file: 'opencode.json', config: json({ mcp: { [SERVER_NAME]: entryOf(stdioEntry(relay)) } }) }),
  plan(brief) {
    const mcp = Object.fromEntries(serversOf(brief).map(([name, server]) => [name, entryOf(expanded(server))]))
    const { prompt } = brief
    return {
      args: brief.unattended
        ? ['run', ...chosenArgs(brief), '--', prompt]
        : [...chosenArgs(brief), `--prompt=${prompt}`],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp }) },
    }
  },
}
