import { isDeepStrictEqual } from 'node:util'
import path from 'node:path'
import { z } from 'zod'
import type { AgentEvent, ToolUse } from '../vocabulary'
import { isOurs, type ToolCall } from './payloads'

/** The digit chooses "Allow once" wherever the cursor is. Escape also ends the turn. */
const KEYS = { allow: '1', deny: '\x1b' }

const editSchema = z.object({ title: z.string(), filePath: z.string(), fileDiff: z.string() })
const execSchema = z.object({ command: z.string() })
const mcpSchema = z.object({ serverName: z.string(), toolName: z.string() })
const infoSchema = z.object({ title: z.string(), prompt: z.string(), urls: z.array(z.string()).optional() })

interface Request {
  id: string
  /** Missing where Gemini does not say what it asks, or where yes or no is no answer. */
  tool?: ToolUse
  /** Words by which its dialog can be told from another. */
  sign: string
}

function squashed(text: string): string {
  return text.replace(/\s/g, '')
}

/**
 * Gemini announces the requests of parallel tools all at once, and shows their dialogs one by one. Keys answer
 * the dialog that shows, so only that request is reported. If that cannot be told, the terminal has to answer.
 */
export class Permissions {
  #waiting: Request[] = []
  #reported: Request | undefined
  #mcpCalls: ToolCall[] = []
  #sawDialog = false
  #count = 0

  toolBegins(call: ToolCall): void {
    if (call.mcp_context) this.#mcpCalls.push(call)
  }

  /** No tool of a batch runs until all its requests are answered. */
  toolEnded({ tool_name, tool_input }: ToolCall): AgentEvent[] {
    this.#mcpCalls = this.#mcpCalls.filter(
      (call) => call.tool_name !== tool_name || !isDeepStrictEqual(call.tool_input, tool_input),
    )
    return this.#settleAll()
  }

  turnIsOver(): AgentEvent[] {
    this.#mcpCalls = []
    return this.#settleAll()
  }

  /** `details` are those of a Notification hook, which comes just before the dialog. */
  asked(details: { type?: string }): AgentEvent[] {
    const request = { id: String(++this.#count), ...this.#describe(details) }
    this.#waiting.push(request)
    this.#sawDialog = false
    return this.#report(this.#waiting.length === 1 ? request : undefined)
  }

  /** `dialog` is the text of the permission dialog on the screen. */
  follow(dialog: string | undefined): AgentEvent[] {
    if (dialog === undefined) return this.#sawDialog ? this.#settleAll() : []
    this.#sawDialog = true
    return this.#report(this.#shownIn(dialog))
  }

  #shownIn(dialog: string): Request | undefined {
    if (this.#waiting.length === 1) return this.#waiting[0]
    const fitting = this.#waiting.filter(({ sign }) => squashed(dialog).includes(squashed(sign)))
    return fitting.length === 1 ? fitting[0] : undefined
  }

  #settleAll(): AgentEvent[] {
    this.#waiting = []
    this.#sawDialog = false
    return this.#report(undefined)
  }

  #report(request: Request | undefined): AgentEvent[] {
    const before = this.#reported
    if (request === before) return []
    this.#reported = request
    const events: AgentEvent[] = before?.tool ? [{ kind: 'permission_settled', id: before.id }] : []
    if (request?.tool) events.push({ kind: 'permission_asked', tool: request.tool, id: request.id, keys: KEYS })
    return events
  }

  #describe(details: { type?: string }): Omit<Request, 'id'> {
    switch (details.type) {
      case 'edit': {
        const { title, filePath, fileDiff } = editSchema.parse(details)
        const name = title.startsWith('Confirm Write') ? 'write_file' : 'replace'
        return { tool: { kind: 'edit', name, paths: [filePath], diff: fileDiff }, sign: path.basename(filePath) }
      }
      case 'exec': {
        const { command } = execSchema.parse(details)
        return { tool: { kind: 'command', name: 'run_shell_command', command }, sign: command }
      }
      case 'mcp': {
        const { serverName, toolName } = mcpSchema.parse(details)
        const inputs = this.#mcpCalls
          .filter(({ mcp_context: mcp }) => mcp?.server_name === serverName && mcp.tool_name === toolName)
          .map((call) => call.tool_input)
        const input = inputs.length === 1 ? inputs[0] : { one_of: inputs }
        if (isOurs(serverName)) return { tool: { kind: 'swarmdeck', name: toolName, input }, sign: toolName }
        return { tool: { kind: 'other', name: `mcp_${serverName}_${toolName}`, input }, sign: toolName }
      }
      case 'info': {
        const { title, ...input } = infoSchema.parse(details)
        return { tool: { kind: 'other', name: title.replace(/^Confirm /, ''), input }, sign: input.prompt }
      }
      default:
        return { sign: '' }
    }
  }
}
