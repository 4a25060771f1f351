import path from 'node:path'
import type { Adapter } from '../adapter'
import { stdioEntry } from '../client'
import { chosenArgs } from '../launcher'
import { json, SERVER_NAME, serversOf } from '../mcp-config'
import { shellModeOn } from '../shell-mode'
import { ClaudeListener } from './listener'
import { commandHooks, settingsFor } from './settings'

const UNATTENDED = ['--print', '--permission-mode', 'acceptEdits']
const RULE = /^─{10}/
const INPUT = /^❯(\s|$)/

export const claude: Adapter = {
  name: 'claude',
  title: 'Claude Code',
  program: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  waking: { by: 'hook' },
  listen: (earlier) => new ClaudeListener(earlier),
  setup: (relay) => ({
    file: '.mcp.json',
    config: json({ mcpServers: { [SERVER_NAME]: stdioEntry(relay) } }),
    command: ['claude', 'mcp', 'add-json', SERVER_NAME, JSON.stringify(stdioEntry(relay))],
  }),
  hookSetup: (hooks) => ({ file: '.claude/settings.local.json', config: json({ hooks: commandHooks(hooks) }) }),
  /** The input box is a prompt sign between two rules. A dialog takes its place. */
  takesText(screen) {
    const [top = -1, bottom] = screen.flatMap((line, row) => (RULE.test(line) ? [row] : [])).slice(-2)
    return bottom !== undefined && INPUT.test(screen[top + 1] ?? '')
  },
  dialogOn: (screen) => shellModeOn(screen, /^!(\s|$)|^\s*! for shell mode/),
  plan(brief) {
    const [servers, settings] = [path.join(brief.folder, 'mcp.json'), path.join(brief.folder, 'settings.json')]
    // Claude Code hides MCP tools behind a search, which is worth it only for a long list.
    const isShortList = new URL(brief.url).searchParams.has('listed')
    const entries = serversOf(brief).map(([name, server]): [string, unknown] => [
      name,
      name === SERVER_NAME && isShortList ? { ...server, alwaysLoad: true } : server,
    ])
    const { values, notes } = settingsFor(brief)
    return {
      args: [
        '--mcp-config',
        servers,
        '--strict-mcp-config',
        '--settings',
        settings,
        ...(brief.unattended ? UNATTENDED : []),
        ...(brief.resume === undefined ? [] : [`--resume=${brief.resume}`]),
        ...chosenArgs(brief),
        '--',
        brief.prompt,
      ],
      files: { [servers]: json({ mcpServers: Object.fromEntries(entries) }), [settings]: json(values) },
      notes,
    }
  },
}
