import { z } from 'zod'
import { toolsetSchema } from './calls'

export const AGENT_NAME = /^[A-Za-z0-9._-]{1,64}$/

export const agentViewSchema = z.object({
  name: z.string(),
  /** Missing when it may use all of them. */
  toolsets: z.array(toolsetSchema).optional(),
  revoked: z.boolean(),
  /** The program that it said it was, such as `claude-code 2.1`. Its own words. */
  client: z.string().optional(),
  created_at: z.number(),
  /** When it last sent a request. */
  seen_at: z.number().optional(),
  live_calls: z.number(),
})
export type AgentView = z.infer<typeof agentViewSchema>

export const credentialSchema = z.object({ name: z.string(), token: z.string() })
export type Credential = z.infer<typeof credentialSchema>
