import { type Client, stdioEntry } from './client'
import { json, SERVER_NAME } from './mcp-config'

export const cursor: Client = {
  name: 'cursor',
  title: 'Cursor',
  toolsets: 'swarm,history,knowledge',
  setup: (relay) => ({
    file: '.cursor/mcp.json',
    config: json({ mcpServers: { [SERVER_NAME]: stdioEntry(relay) } }),
    note: 'Cursor takes about 40 tools in all, so this leaves out the toolsets repos and automations.',
  }),
}

export const vscode: Client = {
  name: 'vscode',
  title: 'VS Code',
  setup: (relay) => ({
    file: '.vscode/mcp.json',
    config: json({ servers: { [SERVER_NAME]: { type: 'stdio', ...stdioEntry(relay) } } }),
  }),
}
