import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { type Brief, chosenArgs, type Plan } from '../launcher'
import { json, SERVER_NAME, serversOf } from '../mcp-config'
import { hookSettings } from './hooks'
import { SECOND_SERVER_NAME } from './payloads'
import { policyOf } from './policy'
import { withStruckTurn } from './resume'
import { SETTINGS, type Settings, settingsIn } from './settings'
import { assertMayTrust } from './trust'

/** Gemini keeps its conversations in this folder, which must outlast the launch. */
const CONVERSATIONS = 'tmp'
const HOOKS_OFF =
  "Hooks are turned off in Gemini CLI's settings (hooksConfig.enabled). It hears of others only through " +
  "Swarmdeck's tools, is known only by its screen, and cannot be resumed."
/** Where either is "true", a Gemini that is given no prompt shows no interface, and exits. */
const NOT_IN_CI = { CI: '', GITHUB_ACTIONS: '' }

/** Only an automation's run may use every tool. */
function hasAllRights({ unattended, tools }: Brief): boolean {
  return unattended && tools.asked.length === 0
}

function launchSettings(own: Settings, brief: Brief, server: string): Settings {
  const servers = serversOf(brief).map(([name, entry]): [string, object] => [
    name === SERVER_NAME ? server : name,
    { ...entry, trust: hasAllRights(brief) },
  ])
  const hooks = Object.entries(hookSettings(brief.hooks)).map(([event, ours]): [string, unknown[]] => [
    event,
    [own.hooks?.[event] ?? [], ours].flat(),
  ])
  const excluded = (own.mcp?.excluded ?? []).filter((name) => name !== SERVER_NAME)
  return {
    ...own,
    // Otherwise "@path" in a pasted message of another agent would make Gemini read that file.
    ui: { ...own.ui, escapePastedAtSymbols: true },
    hooks: { ...own.hooks, ...Object.fromEntries(hooks) },
    // The user's `mcp.allowed` is left out: like --allowed-mcp-server-names, it approves every tool of a server.
    mcp: { excluded: server === SERVER_NAME ? excluded : [...excluded, SERVER_NAME] },
    mcpServers: Object.fromEntries(servers),
  }
}

function resumption({ resume, folder }: Brief, own: string): Plan {
  if (resume === undefined) return { args: [] }
  const whole = withStruckTurn(resume, path.join(own, CONVERSATIONS))
  if (whole === undefined) return { args: [`--resume=${resume}`] }
  const copy = path.join(folder, 'conversation.jsonl')
  return { args: [`--session-file=${copy}`], files: { [copy]: whole } }
}

/** With its interface, Gemini sends a prompt from its arguments before it has loaded the conversation to resume. */
function pastesPrompt({ resume, unattended }: Brief): boolean {
  return resume !== undefined && !unattended
}

function argsOf(brief: Brief): string[] {
  return [
    ...(hasAllRights(brief) ? ['--approval-mode=auto_edit'] : []),
    ...chosenArgs(brief),
    ...(pastesPrompt(brief) ? [] : [`${brief.unattended ? '--prompt' : '--prompt-interactive'}=${brief.prompt}`]),
  ]
}

/** Gemini reads servers and hooks only from its home. So it gets a new home: links to the user's files, and copied settings. */
export function plan(brief: Brief): Plan {
  const own = path.join(process.env.GEMINI_CLI_HOME || os.homedir(), '.gemini')
  const home = path.join(brief.folder, '.gemini')
  const settings = settingsIn(own)
  const trustFile = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(own, 'trustedFolders.json')
  const trustsAll =
    settings.security?.folderTrust?.enabled === false || process.env.GEMINI_CLI_TRUST_WORKSPACE === 'true'
  if (!trustsAll && brief.resume === undefined) assertMayTrust(brief, trustFile)

  const isNameTaken = SERVER_NAME in (settingsIn(path.join(brief.worktree, '.gemini')).mcpServers ?? {})
  const server = isNameTaken ? SECOND_SERVER_NAME : SERVER_NAME
  const policy = path.join(brief.folder, 'policy.toml')
  // Any `policyPaths` takes the place of the user's folder of policies.
  const policyPaths = [...(settings.policyPaths?.length ? settings.policyPaths : [path.join(own, 'policies')]), policy]
  const shared = [CONVERSATIONS, ...(fs.existsSync(own) ? fs.readdirSync(own) : [])].filter((name) => name !== SETTINGS)
  const resumed = resumption(brief, own)
  return {
    args: [...resumed.args, ...argsOf(brief)],
    pastesPrompt: pastesPrompt(brief),
    env: { GEMINI_CLI_HOME: brief.folder, GEMINI_CLI_TRUST_WORKSPACE: 'true', ...(pastesPrompt(brief) && NOT_IN_CI) },
    folders: [path.join(own, CONVERSATIONS)],
    files: {
      ...resumed.files,
      [path.join(home, SETTINGS)]: json({ ...launchSettings(settings, brief, server), policyPaths }),
      [policy]: policyOf(brief, server),
    },
    links: Object.fromEntries(shared.map((name) => [path.join(home, name), path.join(own, name)])),
    notes: settings.hooksConfig?.enabled === false ? [HOOKS_OFF] : undefined,
  }
}
