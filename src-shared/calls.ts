import { z } from 'zod'
import { errorSchema } from './failure'

export const TOOLSETS = ['swarm', 'history', 'repos', 'knowledge', 'automations'] as const
export const toolsetSchema = z.enum(TOOLSETS)
export type Toolset = z.infer<typeof toolsetSchema>

export const effectSchema = z.enum(['reads', 'writes', 'destroys'])
export type Effect = z.infer<typeof effectSchema>

export const jsonObjectSchema = z.record(z.string(), z.unknown())
export type JsonObject = z.infer<typeof jsonObjectSchema>

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** `interrupted` means that the host died under the call. */
export const CALL_STATUSES = ['waiting', 'running', 'ok', 'error', 'cancelled', 'interrupted'] as const
const callStatusSchema = z.enum(CALL_STATUSES)
export type CallStatus = z.infer<typeof callStatusSchema>

export function isLive(status: CallStatus): boolean {
  return status === 'waiting' || status === 'running'
}

export const callRowSchema = z.object({
  id: z.string(),
  /** Order of arrival. */
  seq: z.number(),
  agent: z.string(),
  tool: z.string(),
  summary: z.string(),
  status: callStatusSchema,
  /** Completes "Waiting for ...". */
  waiting_for: z.string().optional(),
  /** The `status` in its result, such as `landed` or `stopped`, or `partial` if some of its projects failed. */
  outcome: z.string().optional(),
  error: errorSchema.optional(),
  projects: z.array(z.string()),
  started_at: z.number(),
  /** When it last printed or reported anything. */
  active_at: z.number(),
  ended_at: z.number().optional(),
  replay_of: z.string().optional(),
  /** For work that the host began on its own, the call that led to it. */
  caused_by: z.string().optional(),
  /** Whether its answer reached the agent. Missing when no agent waits for it: a replay, or the host's own work. */
  delivered: z.boolean().optional(),
})
export type CallRow = z.infer<typeof callRowSchema>

const projectStateSchema = z.enum(['queued', 'running', 'ok', 'failed', 'skipped', 'cancelled', 'restored'])

/** What a call did in one project. The program's fields are those of the last one that ran there. */
export const projectLineSchema = z.object({
  project: z.string(),
  state: projectStateSchema,
  note: z.string().optional(),
  command: z.array(z.string()).optional(),
  exit_code: z.number().nullable().optional(),
  started_at: z.number().optional(),
  ended_at: z.number().optional(),
  /** Head and tail of stdout and stderr, in the order of their arrival. */
  output: z.string(),
  /** Processes that outlived SIGKILL. */
  survivors: z.array(z.number()).optional(),
})
export type ProjectLine = z.infer<typeof projectLineSchema>

/** One JSON-RPC message, or one request that was refused before it became a message. */
export const trafficFrameSchema = z.object({
  seq: z.number(),
  at: z.number(),
  direction: z.enum(['in', 'out']),
  agent: z.string().optional(),
  connection: z.string().optional(),
  call: z.string().optional(),
  /** For a response, the method of its request. */
  method: z.string().optional(),
  /** The HTTP status of a refused request. */
  refused: z.number().optional(),
  bytes: z.number(),
  /** The message as JSON. A long one has lost its end. */
  text: z.string(),
})
export type TrafficFrame = z.infer<typeof trafficFrameSchema>

export const callDetailsSchema = callRowSchema.extend({
  /** As they were sent. Missing when they were too large for the journal. */
  arguments: jsonObjectSchema.optional(),
  /** The `structuredContent` of its answer. */
  result: jsonObjectSchema.optional(),
  text: z.string().optional(),
  lines: z.array(projectLineSchema),
  frames: z.array(trafficFrameSchema),
})
export type CallDetails = z.infer<typeof callDetailsSchema>

export const toolViewSchema = z.object({
  name: z.string(),
  description: z.string(),
  toolset: toolsetSchema,
  effect: effectSchema,
  /** JSON Schema, as agents are given it. */
  input_schema: jsonObjectSchema,
})
export type ToolView = z.infer<typeof toolViewSchema>
