import path from 'node:path'
import type { Toolset } from '@shared/calls'
import type { Settings } from '../../base/workspace/settings'
import type { SettingsValues } from '../../base/workspace/settings-file'
import type { Workspace } from '../../base/workspace/workspace'
import type { Relay } from '../programs/client'
import { launchHooks } from '../programs/hook-access'
import type { Brief } from '../programs/launcher'
import { isUnattended, type Launch } from './launch'
import type { McpServers } from './mcp-servers'
import { resumePrompt } from './resumption'
import { briefed, continued } from './task'

/** None of their tools runs a command of the caller's choice. */
const ALLOWED_TOOLSETS: readonly Toolset[] = ['swarm', 'history']

export interface BriefParts {
  stateDir: string
  settings: Settings
  workspace: Workspace
  servers: McpServers
  hookProgram: Relay
  mcpUrl: string
  tools(): readonly { name: string; toolset: Toolset }[]
}

/** The toolsets that a launch's model is shown, unless that is all of them. The others can still be called. */
function listedFor(launch: Launch, settings: SettingsValues, projects: number): readonly Toolset[] | undefined {
  if (launch.origin === 'automation') return undefined
  if (settings.launch.toolsets) return settings.launch.toolsets
  if (projects > 1) return undefined
  return settings.knowledge === undefined ? ['swarm'] : ['swarm', 'knowledge']
}

export function briefOf(
  launch: Launch,
  token: string,
  place: { dir: string; repositories: string[] },
  parts: BriefParts,
): Brief {
  const settings = parts.settings.current()
  const { mcpUrl } = parts
  const tools = parts.tools()
  const folder = path.join(parts.stateDir, 'launches', launch.launch)
  const listed = listedFor(launch, settings, parts.workspace.listed().length)
  const isAllowed = (toolset: Toolset): boolean => launch.origin === 'automation' || ALLOWED_TOOLSETS.includes(toolset)
  return {
    launch: launch.launch,
    task: continued(launch.task, launch),
    prompt: launch.resumption ? resumePrompt(launch.resumption.text) : continued(briefed(launch.task), launch),
    resume: launch.resumption && launch.conversation,
    model: launch.model,
    furtherArgs: new Map(Object.entries(settings.launch.args)).get(launch.launcher) ?? [],
    unattended: isUnattended(launch),
    tools: {
      allowed: tools.filter(({ toolset }) => isAllowed(toolset)).map(({ name }) => name),
      asked: tools.filter(({ toolset }) => !isAllowed(toolset)).map(({ name }) => name),
    },
    unlistedTools: listed && tools.filter(({ toolset }) => !listed.includes(toolset)).map(({ name }) => name),
    allowedCommands: settings.launch.allow,
    worktree: place.dir,
    repositories: place.repositories,
    url: listed ? `${mcpUrl}?listed=${listed.join(',')}` : mcpUrl,
    token,
    hooks: launchHooks(parts.hookProgram, launch.launcher, { folder, origin: new URL(mcpUrl).origin, token }),
    servers: parts.servers.trusted(),
    folder,
    lastingFolder: path.join(parts.stateDir, 'programs', launch.launcher),
  }
}
