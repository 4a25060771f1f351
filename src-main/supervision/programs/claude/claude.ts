import path from 'node:path'
import type { Adapter } from '../adapter'
import { stdioEntry } from '../client'
import { chosenArgs } from '../launcher'
import { json, SERVER_NAME, serversOf } from '../mcp-config'

const UNATTENDED = ['--print', '--permission-mode', 'acceptEdits', '--allowedTools', `mcp__${SERVER_NAME}`]

export const claude: Adapter = {
  name: 'claude',
  title: 'Claude Code',
  program: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  waking: { by: 'paste' },
  setup: (relay) => ({
    file: '.mcp.json',
    config: json({ mcpServers: { [SERVER_NAME]: stdioEntry(relay) } }),
    command: ['claude', 'mcp', 'add-json', SERVER_NAME, JSON.stringify(stdioEntry(relay))],
  }),
  plan(brief) {
    const file = path.join(brief.folder, 'mcp.json')
    const mode = brief.unattended ? UNATTENDED : []
    return {
      args: ['--mcp-config', file, '--strict-mcp-config', ...mode, ...chosenArgs(brief), '--', brief.prompt],
      files: { [file]: json({ mcpServers: Object.fromEntries(serversOf(brief)) }) },
    }
  },
}
