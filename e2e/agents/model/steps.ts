// What a scripted model can do, in the same words for every agent program. A step answers one request.
// A path starts at the agent's worktree.

/** `input` includes `cached`. */
export interface Usage {
  input: number
  output: number
  cached: number
}

export type ToolStep =
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; from: string; to: string }
  | { kind: 'shell'; command: string; unsandboxed?: boolean }
  | { kind: 'call'; tool: string; args: object }
export type Reply = ToolStep | { kind: 'say'; text: string }
export type Refusal = { kind: 'api_error' | 'usage_limit'; message: string }
export type Step = (Reply | Refusal) & { usage?: Usage }

export const read = (path: string): Step => ({ kind: 'read', path })

export const write = (path: string, content: string): Step => ({ kind: 'write', path, content })

/** Replaces the whole line `from`. Claude Code edits only a file that it has read. */
export const edit = (path: string, from: string, to: string): Step => ({ kind: 'edit', path, from, to })

export const shell = (command: string): Step => ({ kind: 'shell', command })

/** Codex runs a plain `shell` in its sandbox, and asks permission only for this. The other programs see no difference. */
export const unsandboxedShell = (command: string): Step => ({ kind: 'shell', command, unsandboxed: true })

/** Calls one of Swarmdeck's tools. */
export const call = (tool: string, args: object = {}): Step => ({ kind: 'call', tool, args })

/** Ends the turn. */
export const say = (text: string): Step => ({ kind: 'say', text })

/** Status 400. Like `usageLimit`, it also answers the program's retries, until the test plays another step. */
export const apiError = (message = 'The scripted model refuses.'): Step => ({ kind: 'api_error', message })

/** Status 429, as each maker's API says that a quota is spent. */
export const usageLimit = (message = 'The usage limit is reached.'): Step => ({ kind: 'usage_limit', message })

export const withUsage = (step: Step, usage: Usage): Step => ({ ...step, usage })
