import { createHash } from 'node:crypto'
import { HOOK_TIMEOUT_S } from '../hook-access'
import { LAND_TOOLS } from '../vocabulary'

interface Wanted {
  timeout: number
  matcher?: string
}

const { quick, held } = HOOK_TIMEOUT_S

/** Enough for an agent that runs in the user's own terminal, where the host cannot answer a dialog. */
export const STEERING_HOOKS: Record<string, Wanted> = {
  UserPromptSubmit: { timeout: quick },
  PreToolUse: { timeout: quick, matcher: `^apply_patch$|__(${LAND_TOOLS.join('|')})$` },
  PostToolUse: { timeout: quick },
  Stop: { timeout: held },
  // The longest that Codex allows this hook.
  Interrupt: { timeout: 3 },
}
export const LAUNCH_HOOKS: Record<string, Wanted> = { ...STEERING_HOOKS, PermissionRequest: { timeout: held } }

/** Codex runs a hook only if it finds this hash of it. The format is internal to Codex: keys are in alphabetical order. */
function hashOf(event: string, command: string, { timeout, matcher }: Wanted): string {
  const hook = { event_name: event, hooks: [{ async: false, command, timeout, type: 'command' }], matcher }
  return `sha256:${createHash('sha256').update(JSON.stringify(hook)).digest('hex')}`
}

/** The `hooks` table for `file`, with Codex's trust in each hook. `before` is what the file has already. */
export function hookSettings(
  wanted: Record<string, Wanted>,
  command: string,
  file: string,
  before: Record<string, unknown> = {},
): Record<string, unknown> {
  const hooks: Record<string, unknown> = {}
  const state: Record<string, unknown> = {}
  for (const [name, hook] of Object.entries(wanted)) {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    const earlier = before[name]
    const position = Array.isArray(earlier) ? earlier.length : 0
    hooks[name] = [{ matcher: hook.matcher, hooks: [{ type: 'command', command, timeout: hook.timeout }] }]
    state[`${file}:${event}:${position}:0`] = { trusted_hash: hashOf(event, command, hook) }
  }
  return { ...hooks, state }
}
