// A launch's settings are a profile, which Codex merges into the user's settings key by key.
import fs from 'node:fs'
import path from 'node:path'
import { stringify } from 'smol-toml'
import type { Brief } from '../launcher'
import { expanded, SERVER_NAME } from '../mcp-config'
import { hookSettings, LAUNCH_HOOKS } from './hook-settings'
import { type CodexSettings, inCodexHome, readSettings } from './own-settings'

function answersFile({ lastingFolder }: Brief): string {
  return path.join(lastingFolder, 'answers.toml')
}

function ourServer({ url, tools }: Brief): object {
  // A required server is waited for, so the model has our tools before it gets its task.
  const server = { url, bearer_token_env_var: 'SWARMDECK_TOKEN', required: true }
  if (tools.asked.length === 0) return { ...server, default_tools_approval_mode: 'approve' }
  const approved = tools.allowed.map((name) => [name, { approval_mode: 'approve' }] as const)
  return { ...server, default_tools_approval_mode: 'prompt', tools: Object.fromEntries(approved) }
}

/** The user's servers are turned off. Ours get free names, so that they are not merged with those. */
function serversFor(brief: Brief, own: CodexSettings, answers: CodexSettings): object {
  const servers = new Map<string, object>(Object.keys(own.mcp_servers).map((name) => [name, { enabled: false }]))
  const free = (name: string): string => (servers.has(name) ? free(`${name}_`) : name)
  servers.set(free(SERVER_NAME), ourServer(brief))
  for (const [given, server] of brief.servers) {
    if (given === SERVER_NAME) continue
    const { headers, ...entry } = expanded(server)
    const name = free(given.replace(/[^\w-]/g, '_'))
    servers.set(name, { ...entry, http_headers: headers, tools: answers.mcp_servers[name]?.tools })
  }
  return Object.fromEntries(servers)
}

/**
 * Trust makes Codex load a project's `.codex` folder, which can start any program. So only a worktree without that
 * folder is trusted for the user. For the others Codex asks once. The user's own decision always comes first.
 */
function projectsFor({ worktree, repositories }: Brief, own: CodexSettings, answers: CodexSettings): object {
  const projects = Object.fromEntries(Object.entries(answers.projects).filter(([folder]) => !own.projects[folder]))
  const decided = { ...projects, ...own.projects }
  const isDistrusted = repositories.some((repository) => decided[repository]?.trust_level === 'untrusted')
  if (isDistrusted || fs.existsSync(path.join(worktree, '.codex'))) return projects
  return { ...projects, [worktree]: { trust_level: 'trusted' } }
}

/** The text of the profile at `file`. */
export function profileOf(brief: Brief, file: string): string {
  const own = readSettings(inCodexHome('config.toml'))
  const answers = readSettings(answersFile(brief))
  return stringify({
    sandbox_mode: own.sandbox_mode === 'read-only' ? 'workspace-write' : undefined,
    projects: projectsFor(brief, own, answers),
    mcp_servers: serversFor(brief, own, answers),
    hooks: hookSettings(LAUNCH_HOOKS, brief.hooks.command(), file),
  })
}

/** Codex saves trust and "Always allow" into the profile. This keeps them for the workspace's later launches. */
export function keepAnswers(brief: Brief, file: string): void {
  const profile = readSettings(file)
  const { projects, mcp_servers: servers } = readSettings(answersFile(brief))
  for (const [folder, trust] of Object.entries(profile.projects))
    if (folder !== brief.worktree) projects[folder] = trust
  for (const [name, { tools }] of Object.entries(profile.mcp_servers))
    if (tools && name.replace(/_+$/, '') !== SERVER_NAME)
      servers[name] = { tools: { ...servers[name]?.tools, ...tools } }
  fs.mkdirSync(brief.lastingFolder, { recursive: true })
  // Half a file would fail every later launch.
  const draft = `${answersFile(brief)}.new`
  fs.writeFileSync(draft, stringify({ projects, mcp_servers: servers }))
  fs.renameSync(draft, answersFile(brief))
}
