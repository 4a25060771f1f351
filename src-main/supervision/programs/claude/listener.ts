import { createTwoFilesPatch } from 'diff'
import { z } from 'zod'
import type { JsonObject } from '@shared/calls'
import type { Usage } from '@shared/steering'
import { decodeText, readUserFile } from '../../../base/workspace/text'
import type { Hook, Listener } from '../adapter'
import { Tally } from '../tally'
import { Transcript } from '../transcript'
import type { AgentEvent, ToolUse } from '../vocabulary'
import { hookOf, type Payload, payloadSchema } from './hook-format'

export const WAITER_CHANNEL = 'waiter'
export const STATUS_CHANNEL = 'status'
/** These ask the person something, which Allow and Deny cannot answer. Their dialogs are seen on the screen. */
const QUESTIONS = ['AskUserQuestion', 'ExitPlanMode']
const LIMITS = ['rate_limit', 'billing_error']
const DIFF_TIMEOUT_MS = 200

const fileSchema = z.object({
  file_path: z.string().optional(),
  notebook_path: z.string().optional(),
  old_string: z.string().optional(),
  new_string: z.string().optional(),
  content: z.string().optional(),
})
const statusSchema = z.object({ cost: z.object({ total_cost_usd: z.number() }) })
const count = z.number().catch(0)
const answerSchema = z.object({
  type: z.literal('assistant'),
  timestamp: z.string(),
  message: z.object({
    id: z.string(),
    usage: z.object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    }),
  }),
})

function textOf(file: string): string {
  try {
    return decodeText(readUserFile(file) ?? Buffer.alloc(0))
  } catch {
    // The diff then shows all of the new content.
    return ''
  }
}

function fileTool(name: string, input: unknown, withDiff: boolean): ToolUse | undefined {
  if (!['Read', 'Edit', 'Write', 'NotebookEdit'].includes(name)) return undefined
  const { file_path, notebook_path, old_string, new_string, content } = fileSchema.parse(input)
  const file = z.string().parse(file_path ?? notebook_path)
  if (name === 'Read') return { kind: 'read', name, paths: [file] }
  const after = withDiff ? (new_string ?? content) : undefined
  if (after === undefined) return { kind: 'edit', name, paths: [file] }
  const before = old_string ?? textOf(file)
  const diff = createTwoFilesPatch(file, file, before, after, undefined, undefined, { timeout: DIFF_TIMEOUT_MS })
  return { kind: 'edit', name, paths: [file], diff }
}

function failureOf({ error, last_assistant_message: said }: Payload): AgentEvent {
  const cause = LIMITS.includes(String(error)) ? 'usage_limit' : 'api_error'
  return { kind: 'turn_failed', cause, text: said ?? `The API answered with an error: ${String(error)}` }
}

/** Reads Claude Code's hooks, its cost from its status line, and its tokens from its transcript. */
export class ClaudeListener implements Listener {
  readonly #tally: Tally
  #usd: number
  /** What was spent before Claude Code's own count began. */
  #usdToAdd = 0
  #transcript: Transcript | undefined

  constructor(earlier: Usage | undefined) {
    this.#tally = new Tally(earlier)
    this.#usd = earlier?.usd ?? 0
  }

  read(sent: JsonObject, channel: string | undefined): Hook {
    if (channel === STATUS_CHANNEL) return { events: [this.#costOf(sent)] }
    const payload = payloadSchema.parse(sent)
    const { hook_event_name: event, transcript_path: file } = payload
    if (file && file !== this.#transcript?.file) this.#transcript = new Transcript(file)
    const asks = event === 'PermissionRequest'
    const hook = hookOf(payload, (name, input) => fileTool(name, input, asks))
    if (channel === WAITER_CHANNEL) return { ...hook, events: [{ kind: 'awaits_wake' }] }
    if (event === 'StopFailure') return { ...hook, events: [failureOf(payload)] }
    return asks && QUESTIONS.includes(String(payload.tool_name)) ? { events: [] } : hook
  }

  poll(): AgentEvent[] {
    const records = this.#transcript?.newRecords(/"type":"assistant"/) ?? []
    const answers = records.flatMap((record) => answerSchema.safeParse(record).data ?? [])
    for (const { timestamp, message } of answers) {
      const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens } = message.usage
      this.#tally.take(message.id, timestamp, {
        input_tokens: input_tokens + cache_creation_input_tokens + cache_read_input_tokens,
        output_tokens,
        cached_tokens: cache_read_input_tokens,
      })
    }
    return answers.length > 0 ? [{ kind: 'usage', usage: this.#tally.total }] : []
  }

  /** Its count falls back in a new conversation, and in a resumed one to what it last had time to save. */
  #costOf(status: JsonObject): AgentEvent {
    const usd = statusSchema.parse(status).cost.total_cost_usd
    this.#usdToAdd = Math.max(this.#usdToAdd, this.#usd - usd)
    this.#usd = usd + this.#usdToAdd
    return { kind: 'usage', usage: { usd: this.#usd } }
  }
}
