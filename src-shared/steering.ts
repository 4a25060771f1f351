import { z } from 'zod'

/** What an agent program reports. `input_tokens` includes the cached ones. Money is never guessed. */
export const usageSchema = z.object({
  input_tokens: z.number(),
  output_tokens: z.number(),
  cached_tokens: z.number().optional(),
  usd: z.number().optional(),
})
export type Usage = z.infer<typeof usageSchema>

/** Why an agent needs the operator. */
export const needSchema = z.enum([
  /** `permissions.list` has its request. */
  'permission',
  /** Its terminal shows some other dialog. */
  'question',
  'api_error',
  'usage_limit',
  /** It keeps ending its turn with work that has not landed. */
  'unlanded',
  /** It has news, but was woken as often as it may be. */
  'wake_limit',
  /** The host ended under it, and its conversation can be resumed. */
  'resume',
  /** A budget has halted it, and its conversation can be resumed. */
  'budget',
])
export type Need = z.infer<typeof needSchema>

/** An agent's request to use a tool. All its text is the agent's own. */
export const permissionSchema = z.object({
  permission: z.string(),
  agent: z.string(),
  launch: z.string().optional(),
  /** As its program names it. */
  tool: z.string(),
  /** In one line. */
  summary: z.string(),
  command: z.string().optional(),
  paths: z.array(z.string()).optional(),
  /** A unified diff. */
  diff: z.string().optional(),
  /** The arguments of any other tool, as JSON. */
  input: z.string().optional(),
  /** What `allow_for_workspace` would allow from now on. Missing where that is not offered. */
  rule: z.string().optional(),
  asked_at: z.number(),
})
export type Permission = z.infer<typeof permissionSchema>

export const permissionVerdictSchema = z.enum(['allow', 'deny', 'allow_for_workspace'])
export type PermissionVerdict = z.infer<typeof permissionVerdictSchema>
