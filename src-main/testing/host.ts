import { onTestFinished } from 'vitest'
import { OperatorClient } from '@shared/api/client'
import type { Toolset } from '@shared/calls'
import { type Host, startHost } from '../host/host'
import { TestAgent } from './agent'
import { rows, sandbox } from './sandbox'

export { TestAgent, type ToolResult } from './agent'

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
    this.operator = new OperatorClient((listener) => {
      const link = this.running.link(listener)
      // A real request is an event of its own, before which the host forgets the heads that it has just read.
      return { send: (frame) => process.nextTick(() => link.send(frame)), close: () => link.close() }
    })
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
