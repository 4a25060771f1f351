// What plugin.ts is given by Swarmdeck, and the parts of OpenCode's plugin interface that it uses.

export interface PluginSetup {
  /** See `HookAccess.address`. */
  address: string
  /** The permissions of an agent that the user starts are left as they are. */
  isLaunch?: boolean
  /** Only for `opencode run`: the arguments that start it again, without a session or a prompt. */
  rerun?: string[]
  /** What to say first in a resumed conversation. */
  resume?: { session: string; text: string }
}

export interface BusEvent {
  type: string
  properties: {
    id?: string
    sessionID?: string
    status?: { type: string }
    info?: { parentID?: string; time?: { completed?: number } }
    part?: { type: string; time?: { end?: number }; state?: { status: string } }
  }
}

export interface Config {
  /** By tool: one action, or an action for each pattern. The last rule that matches wins. */
  permission?: Record<string, string | Record<string, string>>
}

interface SessionRequest {
  path: { id: string }
  throwOnError: boolean
}

export interface Client {
  session: {
    get(request: SessionRequest): Promise<{ data: { agent?: string; model?: { id: string; providerID: string } } }>
    abort(request: SessionRequest): Promise<unknown>
    promptAsync(request: SessionRequest & { body: object }): Promise<unknown>
  }
  _client: { post(request: { url: string; body: object; throwOnError: boolean }): Promise<unknown> }
}

interface ToolCall {
  tool: string
  sessionID: string
}

/** OpenCode's own tools have `output`, and those of MCP servers `content`. */
interface ToolResult {
  output?: string
  content?: object[]
  metadata?: { exit?: number | null; diff?: string }
}

/** OpenCode waits for each of these, except `event`. */
export interface Hooks {
  config(config: Config): Promise<void>
  event(input: { event: BusEvent }): Promise<void>
  'chat.message'(input: { sessionID: string }): Promise<void>
  'tool.execute.before'(call: ToolCall, output: { args: unknown }): Promise<void>
  'tool.execute.after'(call: ToolCall & { args: unknown }, result: ToolResult | undefined): Promise<void>
  dispose(): Promise<void>
}
