import path from 'node:path'
import { z } from 'zod'
import { SERVER_NAME } from '../mcp-config'
import type { ToolUse } from '../vocabulary'

export const TOOL_PREFIX = `${SERVER_NAME}_`

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm

// A model may give a tool any arguments, and OpenCode reports the failure of that call too.
const text = z.string().optional().catch(undefined)
const argsSchema = z.object({ filePath: text, patchText: text, command: text }).catch({})

export function toolUseOf(name: string, args: unknown, diff?: string): ToolUse {
  if (name.startsWith(TOOL_PREFIX)) return { kind: 'swarmdeck', name: name.slice(TOOL_PREFIX.length), input: args }
  const { filePath, patchText, command } = argsSchema.parse(args)
  if (name === 'bash' && command) return { kind: 'command', name, command }
  if (name === 'read' && filePath) return { kind: 'read', name, paths: [filePath] }
  if (['edit', 'write'].includes(name) && filePath) return { kind: 'edit', name, paths: [filePath], diff }
  if (name === 'apply_patch' && patchText) {
    const paths = [...patchText.matchAll(PATCHED_FILE)].map(([, file = '']) => file.trim())
    return { kind: 'edit', name, paths, diff }
  }
  return { kind: 'other', name, input: args }
}

export const requestSchema = z.object({
  id: z.string(),
  permission: z.string(),
  patterns: z.array(z.string()),
  metadata: z.looseObject({ command: text, filepath: text, diff: text }),
  tool: z.object({ callID: z.string() }).optional(),
})

/** What a permission request is for. `permission` names a tool, or a guard such as `external_directory`. */
export function askedUseOf(
  { permission: name, patterns, metadata }: z.infer<typeof requestSchema>,
  args: unknown,
): ToolUse {
  const { filepath = '', diff } = metadata
  if (name === 'edit') return { kind: 'edit', name, paths: path.isAbsolute(filepath) ? [filepath] : patterns, diff }
  if (name === 'read') return { kind: 'read', name, paths: patterns }
  const use = toolUseOf(name, args ?? metadata)
  if (use.kind !== 'other') return use
  // The operator may allow a name for the whole workspace, and would not mean every folder or address by that.
  return { ...use, name: [name, ...patterns.filter((pattern) => pattern !== '*')].join(' ') }
}
