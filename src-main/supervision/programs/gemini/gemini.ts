import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { z } from 'zod'
import type { Adapter } from '../adapter'
import { stdioEntry } from '../client'
import { chosenArgs } from '../launcher'
import { json, SERVER_NAME, serversOf } from '../mcp-config'
import { parseCommentedJson, readOwnSettings } from '../user-files'

const SETTINGS = 'settings.json'

export const gemini: Adapter = {
  name: 'gemini',
  title: 'Gemini CLI',
  program: 'gemini',
  install: 'npm install -g @google/gemini-cli',
  waking: { by: 'paste' },
  setup: (relay) => ({
    file: '.gemini/settings.json',
    config: json({ mcpServers: { [SERVER_NAME]: stdioEntry(relay) } }),
    note: 'Gemini CLI starts MCP servers only in a folder that you have trusted.',
  }),
  /** Gemini reads servers only from its home. So it gets a new home: links to the user's files, and copied settings. */
  plan(brief) {
    const own = path.join(process.env.GEMINI_CLI_HOME || os.homedir(), '.gemini')
    const home = path.join(brief.folder, '.gemini')
    const settings = readOwnSettings(path.join(own, SETTINGS), (text) =>
      z.looseObject({}).parse(parseCommentedJson(text)),
    )
    const shared = (fs.existsSync(own) ? fs.readdirSync(own) : []).filter((name) => name !== SETTINGS)
    const servers = serversOf(brief).map(
      ([name, server]) => [name, { ...server, trust: brief.unattended && name === SERVER_NAME }] as const,
    )
    const { prompt } = brief
    return {
      args: [
        ...servers.map(([name]) => `--allowed-mcp-server-names=${name}`),
        ...chosenArgs(brief),
        ...(brief.unattended
          ? ['--approval-mode=auto_edit', `--prompt=${prompt}`]
          : [`--prompt-interactive=${prompt}`]),
      ],
      env: {
        GEMINI_CLI_HOME: brief.folder,
        // The user's answer about a folder must outlast this launch.
        GEMINI_CLI_TRUSTED_FOLDERS_PATH:
          process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(own, 'trustedFolders.json'),
      },
      files: { [path.join(home, SETTINGS)]: json({ ...settings, mcpServers: Object.fromEntries(servers) }) },
      links: Object.fromEntries(shared.map((name) => [path.join(home, name), path.join(own, name)])),
    }
  },
}
