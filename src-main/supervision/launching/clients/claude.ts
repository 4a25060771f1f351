import path from 'node:path'
import { briefed, type Client, json, type Launcher, SERVER_NAME, serversOf, stdioEntry } from './client'

const UNATTENDED = ['--print', '--permission-mode', 'acceptEdits', '--allowedTools', `mcp__${SERVER_NAME}`]

export const claude: Client & Launcher = {
  name: 'claude',
  title: 'Claude Code',
  program: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  setup: (relay) => ({
    file: '.mcp.json',
    config: json({ mcpServers: { [SERVER_NAME]: stdioEntry(relay) } }),
    command: ['claude', 'mcp', 'add-json', SERVER_NAME, JSON.stringify(stdioEntry(relay))],
  }),
  plan(brief) {
    const file = path.join(brief.folder, 'mcp.json')
    const mode = brief.unattended ? UNATTENDED : []
    return {
      args: ['--mcp-config', file, '--strict-mcp-config', ...mode, '--', briefed(brief.task)],
      files: { [file]: json({ mcpServers: Object.fromEntries(serversOf(brief)) }) },
    }
  },
}
