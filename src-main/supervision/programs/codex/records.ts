// What Codex writes only into its transcript: tokens, and a turn that failed.
import { z } from 'zod'
import type { Tally } from '../tally'
import { Transcript } from '../transcript'
import type { AgentEvent } from '../vocabulary'

const WANTED = /"payload":\{"type":"(token_count|task_complete)"/

const totalSchema = z.object({ input_tokens: z.number(), cached_input_tokens: z.number(), output_tokens: z.number() })
const errorSchema = z.object({ message: z.string(), codex_error_info: z.unknown().optional() })
const recordSchema = z.object({
  timestamp: z.string(),
  payload: z.discriminatedUnion('type', [
    z.object({ type: z.literal('token_count'), info: z.object({ total_token_usage: totalSchema }).nullable() }),
    z.object({ type: z.literal('task_complete'), turn_id: z.string(), error: errorSchema.nullish() }),
  ]),
})
const apiErrorSchema = z.object({ error: z.object({ message: z.string() }) })

/** The message of an API error is often the API's whole JSON body. */
function reasonIn(message: string): string {
  try {
    return apiErrorSchema.parse(JSON.parse(message)).error.message
  } catch {
    return message
  }
}

/** The transcript of one conversation. */
export class Records {
  readonly #transcript: Transcript
  readonly #tally: Tally
  /** Codex reports the conversation's total, of which an answer is the growth. */
  #total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 }
  #counts = 0

  constructor(
    readonly file: string,
    tally: Tally,
  ) {
    this.#transcript = new Transcript(file)
    this.#tally = tally
  }

  /** A resumed transcript also holds the failures of earlier turns, so only that of `turn` is reported. */
  newEvents(turn: string | undefined): AgentEvent[] {
    let usage: AgentEvent | undefined
    let failure: AgentEvent | undefined
    for (const record of this.#transcript.newRecords(WANTED)) {
      const { timestamp, payload } = recordSchema.parse(record)
      if (payload.type === 'token_count' && payload.info) {
        this.#count(timestamp, payload.info.total_token_usage)
        usage = { kind: 'usage', usage: this.#tally.total }
      } else if (payload.type === 'task_complete' && payload.error && payload.turn_id === turn) {
        const cause = payload.error.codex_error_info === 'usage_limit_exceeded' ? 'usage_limit' : 'api_error'
        failure = { kind: 'turn_failed', cause, text: reasonIn(payload.error.message) }
      }
    }
    return [usage, failure].filter((event) => event !== undefined)
  }

  #count(timestamp: string, total: z.infer<typeof totalSchema>): void {
    const before = this.#total
    this.#total = total
    this.#tally.take(`${this.file} ${++this.#counts}`, timestamp, {
      input_tokens: total.input_tokens - before.input_tokens,
      output_tokens: total.output_tokens - before.output_tokens,
      cached_tokens: total.cached_input_tokens - before.cached_input_tokens,
    })
  }
}
