import { z } from 'zod'

/** Who changed something, and in which call. */
export interface Cause {
  actor: string
  call?: string
}

/** Actors that are not agents. No agent may take one of these names. */
export const OPERATOR = 'operator'
export const HOST = 'swarmdeck'
export const BY_HOST = { actor: HOST }
export const CHECKOUT = 'checkout'

/** Whether a session's agent calls this host. One of another machine is named NAME@MACHINE. */
export function isAgentHere(name: string): boolean {
  return name !== CHECKOUT && !name.includes('@')
}

/** An event as it is stored and sent. `kind` is `subject.verb`; event-kinds.ts declares each kind and its data. */
export const eventSchema = z.object({
  seq: z.number(),
  at: z.number(),
  actor: z.string(),
  call: z.string().optional(),
  kind: z.string(),
  data: z.record(z.string(), z.unknown()),
})
export type LoggedEvent = z.infer<typeof eventSchema>
