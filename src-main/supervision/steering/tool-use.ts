import path from 'node:path'
import { withoutCredentials } from '@shared/credentials'
import { withoutTokens } from '@shared/token-shape'
import type { ToolUse } from '../programs/vocabulary'

const MAX_SUMMARY_LENGTH = 200

/** An agent can read its token from its environment, and may then write it into a command. */
export function withoutSecrets(text: string): string {
  return withoutTokens(withoutCredentials(text))
}

/** The same use, with the paths that lie inside `dir` relative to it. */
export function seenFrom(dir: string | undefined, tool: ToolUse): ToolUse {
  if (dir === undefined || !('paths' in tool)) return tool
  const shortened = (file: string): string => {
    const whole = path.resolve(dir, file)
    return whole.startsWith(dir + path.sep) ? whole.slice(dir.length + 1) : whole
  }
  return { ...tool, paths: tool.paths.map(shortened) }
}

/** The command, the paths or else the name of the tool. */
function objectOf(tool: ToolUse): string {
  if (tool.kind === 'command') return tool.command
  return 'paths' in tool ? tool.paths.join(', ') : tool.name
}

const VERBS = { edit: 'Edit', read: 'Read', command: 'Run', swarmdeck: 'Call', other: 'Use' }

/** In one line, such as `Run npm test`. */
export function summaryOf(tool: ToolUse): string {
  const line = withoutSecrets(objectOf(tool).slice(0, 4 * MAX_SUMMARY_LENGTH)).replace(/\s+/g, ' ')
  return `${VERBS[tool.kind]} ${line.length > MAX_SUMMARY_LENGTH ? `${line.slice(0, MAX_SUMMARY_LENGTH)}…` : line}`
}

/** Whether a command is one of `allowed`, perhaps with further arguments, and with nothing that a shell would run beside it. */
export function isAmong(allowed: readonly string[], tool: ToolUse): boolean {
  if (tool.kind !== 'command') return false
  const { command } = tool
  const isPlain = !/[;&|<>`$(){}\n\r]/.test(command)
  return allowed.some((start) => command === start || (isPlain && command.startsWith(`${start} `)))
}

/** Equal for a request for permission and the use that follows it. */
export function identityOf(tool: ToolUse): string {
  return `${tool.kind}: ${objectOf(tool)}`
}
