// What Codex writes only into its transcript: tokens, and a turn that failed.
import { z } from 'zod'
import type { Transcript } from '../transcript'
import type { AgentEvent } from '../vocabulary'

const WANTED = /"payload":\{"type":"(token_count|task_complete)"/

const totalSchema = z.object({ input_tokens: z.number(), cached_input_tokens: z.number(), output_tokens: z.number() })
const errorSchema = z.object({ message: z.string(), codex_error_info: z.unknown().optional() })
const recordSchema = z.object({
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

/** A resumed transcript also holds the failures of earlier turns, so only that of `turn` is reported. */
export function newEventsIn(transcript: Transcript, turn: string | undefined): AgentEvent[] {
  let usage: AgentEvent | undefined
  let failure: AgentEvent | undefined
  for (const record of transcript.newRecords(WANTED)) {
    const { payload } = recordSchema.parse(record)
    if (payload.type === 'token_count' && payload.info) {
      const { cached_input_tokens, ...tokens } = payload.info.total_token_usage
      usage = { kind: 'usage', usage: { ...tokens, cached_tokens: cached_input_tokens } }
    } else if (payload.type === 'task_complete' && payload.error && payload.turn_id === turn) {
      const cause = payload.error.codex_error_info === 'usage_limit_exceeded' ? 'usage_limit' : 'api_error'
      failure = { kind: 'turn_failed', cause, text: reasonIn(payload.error.message) }
    }
  }
  return [usage, failure].filter((event) => event !== undefined)
}
