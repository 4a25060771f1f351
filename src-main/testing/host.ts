import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { onTestFinished } from 'vitest'
import { OperatorClient } from '@shared/api/client'
import type { Toolset } from '@shared/calls'
import { type Host, startHost } from '../host/host'
import { rows, sandbox } from './sandbox'

/** A tool's `structuredContent`, with `isError` and its text. */
export type ToolResult = Record<string, ReturnType<typeof JSON.parse>> & { isError: boolean; text: string }

/** A real MCP client with an agent's token. */
export class TestAgent {
  client!: Client

  constructor(
    readonly name: string,
    readonly token: string,
  ) {}

  async connect(url: string) {
    this.client = new Client({ name: 'test-agent', version: '1' })
    // No kept connections, which a restart would leave dead in the pool that all clients share.
    const requestInit = { headers: { authorization: `Bearer ${this.token}`, connection: 'close' } }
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

/** A real host in this process. It stops when the test ends. */
export class TestHost {
  running!: Host
  operator!: OperatorClient
  readonly #agents: TestAgent[] = []

  constructor(readonly root: string) {
    onTestFinished(() => this.stop())
  }

  get core() {
    return this.running.core
  }

  get info() {
    return this.running.info
  }

  async start(trust = false) {
    this.running = await startHost({ root: this.root, trust })
    this.operator = new OperatorClient(this.running.link)
    await Promise.all(this.#agents.map((agent) => agent.connect(this.info.mcp_url)))
    return this
  }

  async stop() {
    await this.running?.stop()
    await Promise.all(this.#agents.map((agent) => agent.client.close()))
  }

  /** Afterwards every agent has a new connection, and `operator` and `core` are new. */
  async restart() {
    await this.stop()
    await this.start()
  }

  async agent(name: string, toolsets?: Toolset[]) {
    const [credential] = await this.operator.request('agents.add', { names: [name], toolsets })
    const agent = new TestAgent(name, credential!.token)
    await agent.connect(this.info.mcp_url)
    this.#agents.push(agent)
    return agent
  }

  agents<const Names extends string[]>(...names: Names) {
    return Promise.all(names.map((name) => this.agent(name))) as Promise<{ [Index in keyof Names]: TestAgent }>
  }
}

/** Serves a workspace that the test has laid out in its `sandbox()`, with its `swarmdeck.yaml` trusted unless told not to. */
export function serveWorkspace(root: string, { trust = true } = {}) {
  return new TestHost(root).start(trust)
}

/** Serves one new repository. `files` adds to `src/a.txt`, `src/b.txt` and `docs/c.txt`, which hold `rows()`. */
export async function testHost({
  files = {},
  trust = true,
}: { files?: Record<string, string | Buffer>; trust?: boolean } = {}) {
  const box = sandbox()
  const repo = box.repo('shop', { 'src/a.txt': rows(), 'src/b.txt': rows(), 'docs/c.txt': rows(), ...files })
  return Object.assign(await serveWorkspace(repo.dir, { trust }), { box, repo })
}
