import { z } from 'zod'
import type { JsonObject } from '@shared/calls'
import type { Usage } from '@shared/steering'
import type { Hook, Listener } from '../adapter'
import type { AgentEvent } from '../vocabulary'
import { askedUseOf, requestSchema, toolUseOf } from './tools'

const TOO_MANY_REQUESTS = 429
// The report of a retry has no status code.
const LIMIT_WORDS = /\b(limit|quota|too many requests|usage exceeded)/i

const payloadSchema = z.object({
  type: z.string(),
  properties: z.looseObject({ sessionID: z.string().optional() }),
  subagent: z.boolean().default(false),
})
const statusSchema = z.object({
  status: z.object({ type: z.string(), message: z.string().default('') }),
  exits: z.boolean().optional(),
})
const errorSchema = z.object({
  error: z.object({
    name: z.string(),
    data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).optional(),
  }),
})
const messageSchema = z.object({
  info: z.object({
    id: z.string(),
    cost: z.number(),
    tokens: z.object({
      input: z.number(),
      output: z.number(),
      reasoning: z.number(),
      cache: z.object({ read: z.number(), write: z.number() }),
    }),
    error: z.unknown().optional(),
  }),
})
const partSchema = z.object({
  part: z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('tool'), tool: z.string(), state: z.object({ input: z.unknown() }) }),
  ]),
})
const callSchema = z.object({
  tool: z.string(),
  callID: z.string().default(''),
  args: z.unknown(),
  exit: z.number().nullish(),
  diff: z.string().optional(),
})
const repliedSchema = z.object({ requestID: z.string() })
const pluginFailureSchema = z.object({ action: z.string(), cause: z.string() })

/** Reads what plugin.ts posts. A subagent's tools, requests and tokens count as the agent's, but its turns do not. */
export class OpenCodeListener implements Listener {
  /** OpenCode says "busy" at every step and at every retry, and "idle" twice after an error. */
  #turn: 'none' | 'running' | 'limited' = 'none'
  /** OpenCode recovers from some errors, so an error counts only if the turn ends with it. */
  #failure: AgentEvent | undefined
  #lastWords: string | undefined
  readonly #counted = new Set<string>()
  /** By call, in this turn. A request to use an MCP server's tool does not repeat the arguments. */
  readonly #args = new Map<string | undefined, unknown>()
  readonly #usage: Usage

  constructor(earlier: Usage | undefined) {
    this.#usage = { input_tokens: 0, output_tokens: 0, ...earlier }
  }

  read(payload: JsonObject): Hook {
    const { type, properties, subagent } = payloadSchema.parse(payload)
    return {
      events: this.#eventsOf(type, properties, subagent),
      conversation: subagent ? undefined : properties.sessionID,
      reply: (answer) => ({ json: { ...answer } }),
    }
  }

  #eventsOf(type: string, properties: unknown, subagent: boolean): AgentEvent[] {
    switch (type) {
      case 'session.status':
        return subagent ? [] : this.#statusChanged(statusSchema.parse(properties))
      case 'session.error':
        return subagent ? [] : this.#failed(errorSchema.parse(properties))
      case 'message.updated':
        return this.#messageEnded(messageSchema.parse(properties))
      case 'message.part.updated':
        return this.#partEnded(partSchema.parse(properties), subagent)
      case 'tool.execute.before': {
        const { tool, callID, args } = callSchema.parse(properties)
        this.#args.set(callID, args)
        return [
          ...this.#recovered(),
          { kind: 'before_tool', tool: toolUseOf(tool, args), ...(subagent && { bySubagent: true }) },
        ]
      }
      case 'tool.execute.after': {
        const { tool, args, exit, diff } = callSchema.parse(properties)
        // A notice that a subagent reads never reaches the agent.
        return [
          { kind: 'after_tool', tool: toolUseOf(tool, args, diff), failed: Boolean(exit), dropsContext: subagent },
        ]
      }
      case 'permission.asked': {
        const request = requestSchema.parse(properties)
        return [
          { kind: 'permission_asked', id: request.id, tool: askedUseOf(request, this.#args.get(request.tool?.callID)) },
        ]
      }
      case 'permission.replied':
        return [{ kind: 'permission_settled', id: repliedSchema.parse(properties).requestID }]
      case 'plugin.waits':
        return [{ kind: 'awaits_wake' }]
      case 'plugin.failed': {
        const { action, cause } = pluginFailureSchema.parse(properties)
        return [{ kind: 'note', text: `Swarmdeck's plugin for OpenCode could not ${action}: ${cause}` }]
      }
      default:
        return []
    }
  }

  #statusChanged({ status, exits }: z.infer<typeof statusSchema>): AgentEvent[] {
    const [turn, failure] = [this.#turn, this.#failure]
    this.#failure = undefined
    if (status.type === 'busy' && turn === 'none') {
      this.#turn = 'running'
      this.#lastWords = undefined
      return [{ kind: 'turn_started' }]
    }
    if (status.type === 'retry' && turn === 'running' && LIMIT_WORDS.test(status.message)) {
      this.#turn = 'limited'
      return [{ kind: 'turn_failed', cause: 'usage_limit', text: status.message }]
    }
    if (status.type !== 'idle' || turn === 'none') return []
    this.#turn = 'none'
    this.#args.clear()
    if (failure) return [failure]
    return [turn === 'limited' ? { kind: 'interrupted' } : { kind: 'turn_ended', lastWords: this.#lastWords, exits }]
  }

  #failed({ error: { name, data } }: z.infer<typeof errorSchema>): AgentEvent[] {
    const cause = data?.statusCode === TOO_MANY_REQUESTS ? 'usage_limit' : 'api_error'
    const failure: AgentEvent =
      name === 'MessageAbortedError'
        ? { kind: 'interrupted' }
        : { kind: 'turn_failed', cause, text: data?.message ?? name }
    if (this.#turn === 'none') return [failure]
    this.#failure = failure
    return []
  }

  /** The model has answered one of OpenCode's own retries. */
  #recovered(): AgentEvent[] {
    if (this.#turn !== 'limited') return []
    this.#turn = 'running'
    return [{ kind: 'turn_started' }]
  }

  #messageEnded({ info: { id, cost, tokens, error } }: z.infer<typeof messageSchema>): AgentEvent[] {
    if (this.#counted.has(id)) return []
    this.#counted.add(id)
    const usage = this.#usage
    usage.input_tokens += tokens.input + tokens.cache.read + tokens.cache.write
    usage.output_tokens += tokens.output + tokens.reasoning
    usage.cached_tokens = (usage.cached_tokens ?? 0) + tokens.cache.read
    // A model whose price OpenCode does not know has a cost of 0.
    if (cost > 0) usage.usd = (usage.usd ?? 0) + cost
    return [{ kind: 'usage', usage: { ...usage } }, ...(error ? [] : this.#recovered())]
  }

  #partEnded({ part }: z.infer<typeof partSchema>, subagent: boolean): AgentEvent[] {
    if (part.type === 'tool')
      return [{ kind: 'after_tool', tool: toolUseOf(part.tool, part.state.input), failed: true, dropsContext: true }]
    if (!subagent && part.text.trim()) this.#lastWords = part.text
    return []
  }
}
