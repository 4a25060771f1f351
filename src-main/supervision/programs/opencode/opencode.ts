import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Adapter } from '../adapter'
import { stdioEntry } from '../client'
import { type Brief, chosenArgs, type Plan } from '../launcher'
import { expanded, json, type Server, SERVER_NAME, serversOf } from '../mcp-config'
import { shellModeOn } from '../shell-mode'
import { OpenCodeListener } from './listener'
import type { Config, PluginSetup } from './plugin-api'
// oxlint-disable-next-line import/default -- the bundler gives the file's text
import pluginSource from './plugin.ts?raw'
import { TOOL_PREFIX } from './tools'

// The hints under its questions, and under the second step of a permission request.
const DIALOG_HINT = /\benter (confirm|submit)\b|\besc dismiss\b/
const HINT_LINES = 4
// Its other dialogs lie over the conversation, with "esc" at the right of their title.
const DIALOG_TITLE = /\S {8,}esc( {2}|\s*$)/

function entryOf({ command, args = [], env, url, headers }: Server): Record<string, unknown> {
  if (command === undefined) return { type: 'remote', url, headers, enabled: true }
  return { type: 'local', command: [command, ...args], environment: env, enabled: true }
}

/** OpenCode runs TypeScript as it is. */
function pluginText(setup: PluginSetup): string {
  return `${pluginSource}\nexport default pluginFor(${JSON.stringify(setup)})\n`
}

/**
 * OpenCode allows every tool for which there is no rule. The pattern `NAME *` matches `NAME`, and is used as the key
 * because `NAME` would replace the user's own rule: without their `bash: "ask"`, every command would be allowed.
 */
function permissionOf({ tools, allowedCommands }: Brief): Config['permission'] {
  const rules = (prefix: string, names: readonly string[], action: string): Record<string, string> =>
    Object.fromEntries(names.map((name) => [`${prefix}${name} *`, action]))
  return {
    ...rules(TOOL_PREFIX, tools.allowed, 'allow'),
    ...rules(TOOL_PREFIX, tools.asked, 'ask'),
    'bash *': rules('', allowedCommands, 'allow'),
  }
}

function startOf(brief: Brief): { args: string[]; setup: Partial<PluginSetup> } {
  const { prompt, resume } = brief
  const chosen = chosenArgs(brief)
  const session = resume === undefined ? [] : [`--session=${resume}`]
  if (brief.unattended)
    return { args: ['run', ...chosen, ...session, '--', prompt], setup: { rerun: ['run', ...chosen] } }
  if (resume === undefined) return { args: [...chosen, `--prompt=${prompt}`], setup: {} }
  // With `--session`, its terminal ignores `--prompt`.
  return { args: [...chosen, ...session], setup: { resume: { session: resume, text: prompt } } }
}

function plan(brief: Brief): Plan {
  const { args, setup } = startOf(brief)
  const plugin = path.join(brief.folder, 'swarmdeck.ts')
  const config = {
    mcp: Object.fromEntries(serversOf(brief).map(([name, server]) => [name, entryOf(expanded(server))])),
    permission: permissionOf(brief),
    plugin: [pathToFileURL(plugin).href],
    // `opencode run` rejects every permission request, which would otherwise end the turn.
    experimental: brief.unattended ? { continue_loop_on_deny: true } : undefined,
  }
  return {
    args,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    files: { [plugin]: pluginText({ address: brief.hooks.address, isLaunch: true, ...setup }) },
  }
}

/** Of two starts that both create OpenCode's database, one fails. Any query creates it. */
function firstRun(): string[] | undefined {
  const data = path.join(process.env.XDG_DATA_HOME || path.join(os.homedir(), '.local', 'share'), 'opencode')
  return fs.existsSync(path.resolve(data, process.env.OPENCODE_DB || 'opencode.db')) ? undefined : ['db', 'select 1']
}

function dialogOn(screen: readonly string[]): string | undefined {
  const foot = screen.filter((line) => /\w/.test(line)).slice(-HINT_LINES)
  const isOpen = foot.some((line) => DIALOG_HINT.test(line)) || screen.some((line) => DIALOG_TITLE.test(line))
  return isOpen ? 'OpenCode waits for an answer in its terminal' : shellModeOn(screen, /\besc exit shell mode\b/)
}

export const opencode: Adapter = {
  name: 'opencode',
  title: 'OpenCode',
  program: 'opencode',
  install: 'npm install -g opencode-ai',
  waking: { by: 'hook' },
  setup: (relay) => ({ file: 'opencode.json', config: json({ mcp: { [SERVER_NAME]: entryOf(stdioEntry(relay)) } }) }),
  hookSetup: ({ address }) => ({ file: '.opencode/plugins/swarmdeck.ts', config: pluginText({ address }) }),
  plan,
  firstRun,
  listen: (earlier) => new OpenCodeListener(earlier),
  dialogOn,
}
