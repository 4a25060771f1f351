import type { JsonObject } from '@shared/calls'
import type { Adapter, Reply } from '../programs/adapter'

/** One hook of an agent's program, as it arrived. */
export interface HookRequest {
  agent: string
  adapter: Adapter
  channel: string | undefined
  payload: JsonObject
  /** Aborted when the program stops waiting for the reply. */
  signal: AbortSignal
}

export interface HookResponse {
  reply: Reply
  /** Call once the reply has been sent whole. Only then do its notices count as shown. Never throws. */
  delivered(): void
}
