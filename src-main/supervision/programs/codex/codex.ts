import { stringify } from 'smol-toml'
import type { Adapter } from '../adapter'
import { envOptions, stdioEntry } from '../client'
import { type Brief, chosenArgs } from '../launcher'
import { SERVER_NAME } from '../mcp-config'
import { shellModeOn } from '../shell-mode'
import { hookSettings, STEERING_HOOKS } from './hook-settings'
import { CodexListener } from './listener'
import { inCodexHome, readSettings } from './own-settings'
import { keepAnswers, profileOf } from './profile'

// Codex's default of 10 s is too short for a relay that has to start the host.
const STARTUP_TIMEOUT_S = 60
// Codex refuses to start if two options choose its sandbox.
const SANDBOX_OPTION = /^(-s|--sandbox|--dangerously-bypass-approvals-and-sandbox|--yolo|--approve-for-me)/

function argsOf(brief: Brief, profile: string): string[] {
  const options = ['--profile', profile, ...chosenArgs(brief)]
  const [resume, conversation] = brief.resume === undefined ? [[], []] : [['resume'], [brief.resume]]
  const words = ['--', ...conversation, brief.prompt]
  // Under its shared background server, the agent's commands would be out of reach of a stop.
  if (!brief.unattended) return [...resume, '--no-daemon', ...options, ...words]
  const sandbox = brief.furtherArgs.some((arg) => SANDBOX_OPTION.test(arg)) ? [] : ['--sandbox', 'workspace-write']
  return ['exec', ...sandbox, '--skip-git-repo-check', ...options, ...resume, ...words]
}

export const codex: Adapter = {
  name: 'codex',
  title: 'Codex',
  program: 'codex',
  install: 'npm install -g @openai/codex',
  listen: (earlier) => new CodexListener(earlier),
  waking: { by: 'command', args: (conversation, text) => ['queue', `--thread=${conversation}`, `--message=${text}`] },
  dialogOn: (screen) => shellModeOn(screen, /\s{2}Shell mode( ·|\s*$)/),
  setup: (relay) => ({
    file: '~/.codex/config.toml',
    config: stringify({
      mcp_servers: { [SERVER_NAME]: { ...stdioEntry(relay), startup_timeout_sec: STARTUP_TIMEOUT_S } },
    }),
    command: ['codex', 'mcp', 'add', SERVER_NAME, ...envOptions('--env', relay), '--', relay.command, ...relay.args],
  }),
  hookSetup(hooks) {
    const file = inCodexHome('config.toml')
    return {
      file,
      config: stringify({ hooks: hookSettings(STEERING_HOOKS, hooks.command(), file, readSettings(file).hooks) }),
      note: 'Add this at the end of the file. If Codex then asks you to review the hooks, trust them with /hooks.',
    }
  },
  plan(brief) {
    const profile = `${SERVER_NAME}-${brief.launch}`
    const file = inCodexHome(`${profile}.config.toml`)
    return {
      args: argsOf(brief, profile),
      files: { [file]: profileOf(brief, file) },
      keepAnswers: () => keepAnswers(brief, file),
    }
  },
}
