import { z } from 'zod'
import { SERVER_NAME } from '../mcp-config'
import type { ToolUse } from '../vocabulary'

/** What a launch calls our server where the project's own settings have taken the usual name, and would win. */
export const SECOND_SERVER_NAME = `${SERVER_NAME}-launch`

export const hookSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string(),
  transcript_path: z.string().optional(),
})

export const toolCallSchema = z.object({
  tool_name: z.string(),
  tool_input: z.record(z.string(), z.unknown()),
  mcp_context: z.object({ server_name: z.string(), tool_name: z.string() }).optional(),
  tool_response: z
    .object({
      llmContent: z.unknown().optional(),
      returnDisplay: z.unknown().optional(),
      error: z.unknown().optional(),
    })
    .optional(),
})
export type ToolCall = z.infer<typeof toolCallSchema>

export const notificationSchema = z.object({
  notification_type: z.string(),
  details: z.looseObject({ type: z.string().optional() }),
})

export const turnStartSchema = z.object({ prompt: z.string().optional() })
export const turnEndSchema = z.object({ prompt_response: z.string() })

const fileSchema = z.object({ file_path: z.string() })
const commandSchema = z.object({ command: z.string() })
const diffSchema = z.object({ fileDiff: z.string() })

export function isOurs(server: string): boolean {
  return server === SERVER_NAME || server === SECOND_SERVER_NAME
}

export function toolUseOf({ tool_name: name, tool_input: input, mcp_context: mcp, tool_response }: ToolCall): ToolUse {
  if (mcp && isOurs(mcp.server_name)) return { kind: 'swarmdeck', name: mcp.tool_name, input }
  switch (name) {
    case 'replace':
    case 'write_file': {
      const diff = diffSchema.safeParse(tool_response?.returnDisplay).data?.fileDiff
      return { kind: 'edit', name, paths: [fileSchema.parse(input).file_path], diff }
    }
    case 'read_file':
      return { kind: 'read', name, paths: [fileSchema.parse(input).file_path] }
    case 'run_shell_command':
      return { kind: 'command', name, command: commandSchema.parse(input).command }
    default:
      return { kind: 'other', name, input }
  }
}

/** A command that exits with a status other than 0 is no error to Gemini, which only adds a line to the result. */
export function hasFailed({ tool_name, tool_response }: ToolCall): boolean {
  const result = tool_name === 'run_shell_command' ? tool_response?.llmContent : undefined
  return Boolean(tool_response?.error) || (typeof result === 'string' && /^Exit Code: -?[1-9]/m.test(result))
}
