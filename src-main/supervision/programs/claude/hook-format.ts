// The events and answers of Claude Code's hooks, which Codex has adopted.
import { z } from 'zod'
import type { JsonObject } from '@shared/calls'
import type { Hook, Reply } from '../adapter'
import { SERVER_NAME } from '../mcp-config'
import type { AgentEvent, Answer, ToolUse } from '../vocabulary'

// In Codex, our server's name gains an underscore if the user has a server of that name.
const OUR_TOOL = new RegExp(`^mcp__${SERVER_NAME}_{2,}(.+)$`)

export const payloadSchema = z.looseObject({
  hook_event_name: z.string(),
  session_id: z.string(),
  transcript_path: z.string().nullish(),
  /** Set for a subagent. */
  agent_id: z.string().nullish(),
  last_assistant_message: z.string().nullish(),
})
export type Payload = z.infer<typeof payloadSchema>

const toolSchema = z.object({ tool_name: z.string(), tool_input: z.unknown() })
export const commandSchema = z.object({ command: z.string() })

/** Recognises a program's own tools for reading and editing. */
export type FileTools = (name: string, input: unknown) => ToolUse | undefined

function toolOf(payload: Payload, fileTools: FileTools): ToolUse {
  const { tool_name: name, tool_input: input } = toolSchema.parse(payload)
  const ours = OUR_TOOL.exec(name)?.[1]
  if (ours !== undefined) return { kind: 'swarmdeck', name: ours, input }
  if (name === 'Bash') return { kind: 'command', name, command: commandSchema.parse(input).command }
  return fileTools(name, input) ?? { kind: 'other', name, input }
}

function eventsOf(payload: Payload, fileTools: FileTools): AgentEvent[] {
  // A subagent's model is not the one that must hear the notices.
  const dropsContext = Boolean(payload.agent_id)
  switch (payload.hook_event_name) {
    case 'UserPromptSubmit':
      return payload.agent_id ? [] : [{ kind: 'turn_started' }]
    case 'PreToolUse':
      return [{ kind: 'before_tool', tool: toolOf(payload, fileTools), ...(payload.agent_id && { bySubagent: true }) }]
    case 'PostToolUse':
      return [{ kind: 'after_tool', tool: toolOf(payload, fileTools), dropsContext }]
    case 'PostToolUseFailure':
      return [{ kind: 'after_tool', tool: toolOf(payload, fileTools), dropsContext, failed: true }]
    case 'PermissionRequest':
      return [{ kind: 'permission_asked', tool: toolOf(payload, fileTools) }]
    case 'Stop':
      return [{ kind: 'turn_ended', lastWords: payload.last_assistant_message ?? undefined }]
    default:
      return []
  }
}

function replyOf(hookEventName: string, answer: Answer): Reply {
  const output = (fields: JsonObject): Reply => ({ json: { hookSpecificOutput: { hookEventName, ...fields } } })
  switch (answer.kind) {
    case 'add_context':
      return output({ additionalContext: answer.text })
    case 'refuse':
      return output({ permissionDecision: 'deny', permissionDecisionReason: answer.text })
    case 'permit':
      return output({ decision: { behavior: 'allow' } })
    case 'deny':
      return output({ decision: { behavior: 'deny', message: answer.text } })
    case 'go_on':
      return { json: { decision: 'block', reason: answer.text } }
    case 'wake':
      return { complaint: answer.text }
  }
}

/** A hook that only one of the programs has comes back with no events. */
export function hookOf(payload: Payload, fileTools: FileTools): Required<Hook> {
  return {
    events: eventsOf(payload, fileTools),
    conversation: payload.session_id,
    reply: (answer) => replyOf(payload.hook_event_name, answer),
  }
}
