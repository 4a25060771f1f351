import type { Adapter } from '../adapter'
import { stdioEntry } from '../client'
import { json, SERVER_NAME } from '../mcp-config'
import { hookSettings } from './hooks'
import { GeminiListener } from './listener'
import { plan } from './plan'
import { dialogOn, inputOn } from './screen'

export const gemini: Adapter = {
  name: 'gemini',
  title: 'Gemini CLI',
  program: 'gemini',
  install: 'npm install -g @google/gemini-cli',
  setup: (relay) => ({
    file: '.gemini/settings.json',
    config: json({ mcpServers: { [SERVER_NAME]: stdioEntry(relay) } }),
    note: 'Gemini CLI starts MCP servers only in a folder that you have trusted.',
  }),
  hookSetup: (hooks) => ({
    file: '.gemini/settings.json',
    config: json({ hooks: hookSettings(hooks) }),
    note: 'No hook can wake Gemini CLI or answer its permission dialogs. For that, start it from Swarmdeck.',
  }),
  plan,
  listen: (earlier) => new GeminiListener(earlier),
  waking: { by: 'paste' },
  dialogOn,
  inputOn,
}
