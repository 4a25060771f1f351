import { z } from 'zod'
import { errorSchema } from '../failure'

const id = z.number().int()

/** What a client sends. `cancel` gives up a request or ends a subscription. */
export const clientFrameSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('request'), id, method: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('subscribe'), id, topic: z.string(), input: z.unknown() }),
  z.object({ type: z.literal('cancel'), id }),
])
export type ClientFrame = z.infer<typeof clientFrameSchema>

/** What the host sends. `failure` ends a request or a subscription. */
export const hostFrameSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('response'), id, data: z.unknown() }),
  z.object({ type: z.literal('push'), id, data: z.unknown() }),
  z.object({ type: z.literal('failure'), id, error: errorSchema }),
])
export type HostFrame = z.infer<typeof hostFrameSchema>

/** The far end of a link, as the near end holds it. Frames are plain data, the same over IPC and a WebSocket. */
export interface Link {
  send(frame: ClientFrame): void
  close(): void
}

export interface LinkListener {
  frame(frame: unknown): void
  closed(): void
}

/** Opens a link to a host, whatever carries it. */
export type OpenLink = (listener: LinkListener) => Link
