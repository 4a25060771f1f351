import { z } from 'zod'
import type { Usage } from '@shared/steering'
import { Transcript } from '../transcript'
import type { AgentEvent } from '../vocabulary'

const WANTED = /^\{"id":.{0,120}"type":"(gemini|error|info)"/
const CANCELLED = 'Request cancelled.'

const count = z.number().default(0)
const tokensSchema = z.object({ input: z.number(), output: z.number(), cached: count, thoughts: count, tool: count })
const messageSchema = z.object({
  id: z.string(),
  timestamp: z.string(),
  type: z.string(),
  content: z.unknown(),
  /** Missing where Gemini has made the message up itself. */
  model: z.string().optional(),
  tokens: tokensSchema.nullish(),
})
type Message = z.infer<typeof messageSchema>

/** What has happened since the last prompt. */
interface Turn {
  isAnswered?: boolean
  isCancelled?: boolean
  lastWords?: string
  error?: string
}

/** What Gemini's transcript tells and its hooks do not: tokens, failed requests and Escape. */
export class Conversation {
  turn: Turn = {}
  #transcript: Transcript | undefined
  /** By message, since a message is written again at each change. */
  readonly #tokens = new Map<string, z.infer<typeof tokensSchema>>()
  readonly #earlier: Usage | undefined
  /** Older messages are counted in `earlier`. */
  readonly #countsFrom: number

  constructor(earlier: Usage | undefined) {
    this.#earlier = earlier
    this.#countsFrom = earlier ? Date.now() : 0
  }

  follow(file: string): void {
    if (file !== this.#transcript?.file) this.#transcript = new Transcript(file)
  }

  beginTurn(): void {
    this.turn = {}
  }

  /** Reads what is new, and reports the usage if it has grown. */
  readOn(): AgentEvent[] {
    const records = this.#transcript?.newRecords(WANTED) ?? []
    const counted = this.#tokens.size
    const messages = records.flatMap((record) => messageSchema.safeParse(record).data ?? [])
    for (const message of messages) this.#take(message)
    const events: AgentEvent[] = this.#tokens.size > counted ? [{ kind: 'usage', usage: this.#usage() }] : []
    if (messages.length < records.length)
      events.push({
        kind: 'note',
        text: "Gemini CLI's transcript has an unknown form. Tokens and API errors may be missed.",
      })
    return events
  }

  #take({ id, timestamp, type, content, model, tokens }: Message): void {
    const text = typeof content === 'string' && content !== '' ? content : undefined
    if (tokens && Date.parse(timestamp) >= this.#countsFrom) this.#tokens.set(id, tokens)
    if (model !== undefined) this.turn = { isAnswered: true, lastWords: text ?? this.turn.lastWords }
    if (type === 'error' && text?.startsWith('[API Error')) this.turn.error = text
    if (type === 'info' && text === CANCELLED) this.turn.isCancelled = true
  }

  #usage(): Usage {
    const total = {
      input_tokens: 0,
      output_tokens: 0,
      ...this.#earlier,
      cached_tokens: this.#earlier?.cached_tokens ?? 0,
    }
    for (const { input, output, cached, thoughts, tool } of this.#tokens.values()) {
      total.input_tokens += input + tool
      total.output_tokens += output + thoughts
      total.cached_tokens += cached
    }
    return total
  }
}
