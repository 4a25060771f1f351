import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'

/** A tool's `structuredContent`, with `isError` and its text. */
export type ToolResult = Record<string, ReturnType<typeof JSON.parse>> & { isError: boolean; text: string }

/** A real MCP client with an agent's token. */
export class TestAgent {
  client!: Client

  constructor(
    readonly name: string,
    readonly token: string,
  ) {}

  async connect(url: string, headers: Record<string, string> = {}) {
    this.client = new Client({ name: 'test-agent', version: '1' })
    // No kept connections, which a restart would leave dead in the pool that all clients share.
    const requestInit = { headers: { ...headers, authorization: `Bearer ${this.token}`, connection: 'close' } }
    await this.client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  }

  /** Resolves for an error result too. Aborting `signal` cancels the call as a client would. */
  async try(tool: string, args: Record<string, unknown> = {}, signal?: AbortSignal): Promise<ToolResult> {
    const result = await this.client.callTool({ name: tool, arguments: args }, undefined, { signal })
    const text = (result.content as { text: string }[]).map((part) => part.text).join('\n')
    return { ...(result.structuredContent as object), isError: result.isError === true, text }
  }

  /** Throws for an error result. */
  async call(tool: string, args: Record<string, unknown> = {}) {
    const result = await this.try(tool, args)
    if (result.isError) throw new Error(`${tool} failed: ${result.text}`)
    return result
  }

  start(task: string, more: Record<string, unknown> = {}) {
    return this.call('task_start', { task, ...more })
  }

  /** `files` maps a path to its new content. Resolves whatever the status. */
  land(files: Record<string, string>, more: Record<string, unknown> = {}) {
    const changes = Object.entries(files).map(([path, content]) => ({ path, content }))
    return this.try('commit_and_land', { message: `Change by ${this.name}`, changes, ...more })
  }
}
