import os from 'node:os'
import path from 'node:path'
import { z } from 'zod'
import type { JsonObject } from '@shared/calls'
import { messageOf } from '@shared/failure'
import { HOOK_TIMEOUT_S, type HookAccess } from '../hook-access'
import type { Brief } from '../launcher'
import { SERVER_NAME } from '../mcp-config'
import { parseCommentedJson, readOwnSettings } from '../user-files'
import { LAND_TOOLS } from '../vocabulary'
import { STATUS_CHANNEL, WAITER_CHANNEL } from './listener'

const { quick, held } = HOOK_TIMEOUT_S
const GUARDED_TOOLS = [
  'Edit',
  'Write',
  'NotebookEdit',
  ...LAND_TOOLS.map((tool) => `mcp__${SERVER_NAME}__${tool}`),
].join('|')
const NO_COST = 'Claude Code reports its cost only to a status line, which it does not have when it is unattended.'

const ownSchema = z.object({ statusLine: z.looseObject({ command: z.string() }).optional() })

/** Claude Code adds these to the user's own hooks. `alsoAtStop` run beside the hook for the end of a turn. */
function hooksBy(handler: JsonObject, alsoAtStop: JsonObject[]): JsonObject {
  const one = (timeout: number, matcher?: string): JsonObject[] => [{ matcher, hooks: [{ ...handler, timeout }] }]
  return {
    UserPromptSubmit: one(quick),
    PreToolUse: one(quick, GUARDED_TOOLS),
    PostToolUse: one(quick),
    PostToolUseFailure: one(quick),
    PermissionRequest: one(held),
    Stop: [{ hooks: [{ ...handler, timeout: held }, ...alsoAtStop] }],
    StopFailure: one(quick),
  }
}

/** Under `claude --print`, a hook that waits for a person would keep the program from going on, or from exiting. */
function unlessHeadless(command: string): string {
  return `case "$CLAUDE_CODE_ENTRYPOINT" in sdk-*) ;; *) ${command} ;; esac`
}

/** Stays in the background after a turn, and starts the next one by exiting with status 2. */
function waiter(hooks: HookAccess): JsonObject {
  return { type: 'command', command: unlessHeadless(hooks.command(WAITER_CHANNEL)), asyncRewake: true, timeout: held }
}

/** For an agent that the user starts, whose token only the hook program can find. */
export function commandHooks(hooks: HookAccess): JsonObject {
  return {
    ...hooksBy({ type: 'command', command: hooks.command() }, [waiter(hooks)]),
    PermissionRequest: [{ hooks: [{ type: 'command', command: unlessHeadless(hooks.command()), timeout: held }] }],
  }
}

/** There is only one status line, so ours passes its input on to the user's own. */
function statusLineOf({ hooks, worktree, repositories }: Brief): JsonObject {
  const home = process.env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), '.claude')
  const strongestFirst = [
    ...repositories.slice(0, 1).map((repository) => path.join(repository, '.claude', 'settings.local.json')),
    path.join(worktree, '.claude', 'settings.json'),
    path.join(home, 'settings.json'),
  ]
  const own = strongestFirst
    .map((file) => readOwnSettings(file, (text) => ownSchema.parse(parseCommentedJson(text)))?.statusLine)
    .find(Boolean)
  const ours = hooks.command(STATUS_CHANNEL)
  if (!own) return { type: 'command', command: ours }
  return { ...own, command: `input=$(cat); printf %s "$input" | ${ours}; printf %s "$input" | (\n${own.command}\n)` }
}

/** The settings that one launch adds to the user's. */
export function settingsFor(brief: Brief): { values: JsonObject; notes?: string[] } {
  const { tools, allowedCommands, hooks, token, unattended } = brief
  const allow = [
    ...tools.allowed.map((tool) => `mcp__${SERVER_NAME}__${tool}`),
    'Edit(./**)',
    ...allowedCommands.flatMap((command) => [`Bash(${command})`, `Bash(${command} *)`]),
  ]
  const handler = { type: 'http', url: hooks.url, headers: { Authorization: `Bearer ${token}` } }
  const values = { permissions: { allow }, hooks: hooksBy(handler, unattended ? [] : [waiter(hooks)]) }
  if (unattended) return { values, notes: [NO_COST] }
  try {
    return { values: { ...values, statusLine: statusLineOf(brief) } }
  } catch (error) {
    return { values, notes: [`Its cost is not shown, so that your own status line stays. ${messageOf(error)}`] }
  }
}
