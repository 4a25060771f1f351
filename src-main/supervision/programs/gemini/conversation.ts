import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { Usage } from '@shared/steering'
import { Tally } from '../tally'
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
  readonly #tally: Tally

  constructor(earlier: Usage | undefined) {
    this.#tally = new Tally(earlier)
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
    const counted = this.#tally.total
    const messages = records.flatMap((record) => messageSchema.safeParse(record).data ?? [])
    for (const message of messages) this.#take(message)
    const usage = this.#tally.total
    const events: AgentEvent[] = isDeepStrictEqual(usage, counted) ? [] : [{ kind: 'usage', usage }]
    if (messages.length < records.length)
      events.push({
        kind: 'note',
        text: "Gemini CLI's transcript has an unknown form. Tokens and API errors may be missed.",
      })
    return events
  }

  #take({ id, timestamp, type, content, model, tokens }: Message): void {
    const text = typeof content === 'string' && content !== '' ? content : undefined
    if (tokens)
      this.#tally.take(id, timestamp, {
        input_tokens: tokens.input + tokens.tool,
        output_tokens: tokens.output + tokens.thoughts,
        cached_tokens: tokens.cached,
      })
    if (model !== undefined) this.turn = { isAnswered: true, lastWords: text ?? this.turn.lastWords }
    if (type === 'error' && text?.startsWith('[API Error')) this.turn.error = text
    if (type === 'info' && text === CANCELLED) this.turn.isCancelled = true
  }
}
