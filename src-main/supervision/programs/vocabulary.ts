import type { Usage } from '@shared/steering'

/** Swarmdeck's tools that land. A program must report `before_tool` for these, and for its edits. */
export const LAND_TOOLS = ['commit_and_land', 'resolve_and_land']

/** One use of a tool. Paths are absolute, or relative to the agent's worktree. */
export type ToolUse =
  | { kind: 'edit'; name: string; paths: string[]; diff?: string }
  | { kind: 'read'; name: string; paths: string[] }
  | { kind: 'command'; name: string; command: string }
  /** One of Swarmdeck's tools, without the prefix that the program gives its name. */
  | { kind: 'swarmdeck'; name: string; input?: unknown }
  | { kind: 'other'; name: string; input?: unknown }

/** What answers a program's own dialog. */
export interface PermissionKeys {
  allow: string
  deny: string
  /** The hook's reply is heeded too, so a request that needs no operator is answered by it. */
  orReply?: boolean
}

/** What an agent program reports, in the words that all programs share. */
export type AgentEvent =
  /** It has started, and takes a paste. */
  | { kind: 'ready' }
  /** Also after a wake, which most programs cannot tell from a prompt. */
  | { kind: 'turn_started'; prompt?: string }
  /** The answer to a subagent never reaches the agent's own model. */
  | { kind: 'before_tool'; tool: ToolUse; bySubagent?: boolean }
  /** With `dropsContext`, the program would not pass our answer to the model, so the notices wait. */
  | { kind: 'after_tool'; tool: ToolUse; failed?: boolean; dropsContext?: boolean }
  /** With `keys`, the hook is answered at once, and the verdict is typed into the dialog. Otherwise the hook waits. */
  | { kind: 'permission_asked'; tool: ToolUse; id?: string; keys?: PermissionKeys }
  /** The request with this `id` was answered in the terminal. */
  | { kind: 'permission_settled'; id: string }
  /** With `exits`, the program ends with this turn, whatever the answer. */
  | { kind: 'turn_ended'; lastWords?: string; exits?: boolean }
  /**
   * With `promptLost`, the program has dropped the prompt of this turn, and going on means to repeat it.
   * `closeKeys` close the dialog in which the program shows the failure.
   */
  | { kind: 'turn_failed'; cause: 'api_error' | 'usage_limit'; text: string; promptLost?: boolean; closeKeys?: string }
  /** The person pressed Escape. */
  | { kind: 'interrupted' }
  /** The hook waits, for up to a day, until there is a reason to wake the agent. */
  | { kind: 'awaits_wake' }
  /** Totals, over all conversations of this listener. A field that is left out keeps its value. */
  | { kind: 'usage'; usage: Partial<Usage> }
  /** Tells the operator that a mechanism is missing, or has stopped working. */
  | { kind: 'note'; text: string }

/** What the host may answer. Each kind follows one kind of event. */
export type Answer =
  /** To `after_tool`. */
  | { kind: 'add_context'; text: string }
  /** To `before_tool`. */
  | { kind: 'refuse'; text: string }
  /** To `turn_ended`. */
  | { kind: 'go_on'; text: string }
  /** To `awaits_wake`. */
  | { kind: 'wake'; text: string }
  /** To `permission_asked`. */
  | { kind: 'permit' }
  | { kind: 'deny'; text: string }
