import { z } from 'zod'
import { errorSchema } from './failure'
import { needSchema, usageSchema } from './steering'

/** A prompt is one argument of a program, and Linux takes 128 KiB in one. This many characters always fit. */
const MAX_PROMPT_LENGTH = 30_000
export const MAX_QUEUED = 500
export const MAX_AT_ONCE = 64

export const promptSchema = z
  .string()
  .max(MAX_PROMPT_LENGTH)
  .refine((text) => text.trim() !== '', 'expected some words')
  .refine((text) => !text.includes('\0'), 'a program cannot be given a NUL character')

export const launchRequestSchema = z.object({
  launcher: z.string(),
  task: promptSchema,
  task_key: z.string().max(200).optional(),
  /** Those that its worktree holds. Default: all. */
  projects: z.array(z.string()).min(1).optional(),
  /** In the program's own terms. Default: the program's own. */
  model: z
    .string()
    .regex(/^[^\s\0]{1,200}$/, 'expected the name of a model, with no spaces')
    .optional(),
  /** Nobody will answer it: it works without asking, and exits when it is done. */
  unattended: z.boolean().optional(),
})
export type LaunchRequest = z.infer<typeof launchRequestSchema>

/** `running` is all that is known of a program in the operator's own terminal. */
const launchStateSchema = z.enum(['queued', 'starting', 'working', 'waiting', 'idle', 'running', 'exited'])

export const launchViewSchema = z.object({
  launch: z.string(),
  launcher: z.string(),
  title: z.string(),
  /** The task that it belongs to. */
  task_id: z.string().optional(),
  origin: z.enum(['queue', 'automation', 'own_terminal']),
  state: launchStateSchema,
  /** Why we think so. It may quote the program. */
  evidence: z.string(),
  /** When the evidence was seen. */
  at: z.number(),
  agent: z.string().optional(),
  session: z.string().optional(),
  /** The topic `terminal` has something to show. */
  has_screen: z.boolean().optional(),
  /** `failed` covers a program that could not be started. */
  outcome: z.enum(['succeeded', 'failed', 'stopped']).optional(),
  exit_code: z.number().optional(),
  model: z.string().optional(),
  unattended: z.boolean().optional(),
  /** Why it needs the operator, if it does. `evidence` says it in words. */
  need: needSchema.optional(),
  /** It has exited, and `launches.continue` would resume its conversation in its worktree. */
  resumable: z.boolean().optional(),
  /** What the model said at the end of its last turn. The agent's own words. */
  last_words: z.string().optional(),
  usage: usageSchema.optional(),
  /** Mechanisms that are missing in this launch, or have stopped working. */
  notes: z.array(z.string()).optional(),
})
export type LaunchView = z.infer<typeof launchViewSchema>

export const launcherViewSchema = z.object({
  name: z.string(),
  title: z.string(),
  /** Why it cannot be started. */
  problem: errorSchema.optional(),
})
export type LauncherView = z.infer<typeof launcherViewSchema>

/** A server of the workspace's `.mcp.json`. */
export const mcpServerViewSchema = z.object({
  server: z.string(),
  /** Its entry, as JSON. */
  definition: z.string(),
  /** Names this version of it, for `mcp_servers.trust`. */
  hash: z.string(),
  /** `changed` means that another version was trusted. */
  trust: z.enum(['trusted', 'changed', 'untrusted']),
})
export type McpServerView = z.infer<typeof mcpServerViewSchema>

/** What connects one MCP client. */
export const clientSetupSchema = z.object({
  client: z.string(),
  title: z.string(),
  /** Where `config` goes, from the workspace root. */
  file: z.string(),
  config: z.string(),
  /** A shell command that does the same. */
  command: z.string().optional(),
  note: z.string().optional(),
  /** With `connect --hooks`: what lets the agent hear of other work when it uses its own tools. */
  hooks: z.object({ file: z.string(), config: z.string(), note: z.string().optional() }).optional(),
})
export type ClientSetup = z.infer<typeof clientSetupSchema>
