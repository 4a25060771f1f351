import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { z } from 'zod'
import type { Toolset } from '@shared/calls'
import type { Notice } from '@shared/notices'
import { McpEndpoint } from '../entry/endpoint/endpoint'
import { openCore } from '../host/core'
import { type Answer, defineTool, type NoticeRider, type Tool } from '../entry/tools/tool'
import { Toolbox } from '../entry/tools/toolbox'
import { sandbox } from './sandbox'

export function testTool(name: string, run: Tool['run'], more: Partial<Tool> = {}): Tool {
  const input = z.strictObject({ text: z.string().optional(), count: z.int().optional() })
  return { name, description: name, toolset: 'swarm', effect: 'reads', input, summarize: () => name, run, ...more }
}

/** A toolbox on a real store, with the tools `echo`, `hold` and `run`, and a notice that rides until it is delivered. */
export function testToolbox(tools: Tool[] = [], methods: Record<string, Tool> = {}) {
  const box = sandbox()
  const stateDir = path.join(box.root, 'state')
  fs.mkdirSync(stateDir)
  const core = openCore(box.repo('shop', { 'a.txt': 'a\n' }).dir, stateDir)
  const unseen: Notice[] = []
  const rider: NoticeRider = async () => {
    const notices = [...unseen]
    return { notices, delivered: () => void unseen.splice(0, notices.length) }
  }
  /** One entry for each `hold` call that has begun. Calling it ends that call. */
  const held: ((answer?: Answer) => void)[] = []
  const hold: Tool['run'] = (_args, _caller, call) =>
    new Promise((resolve) => {
      held.push((answer = { data: { released: true } }) => resolve(answer))
      call.signal.addEventListener('abort', () => resolve({ data: { did: 'half' } }))
    })
  const run = defineTool({
    ...testTool('run', hold, { toolset: 'repos', effect: 'destroys' }),
    input: z.strictObject({ command: z.array(z.string()) }),
    async run({ command }, _caller, call) {
      const { stdout, stderr, exitCode } = await call.run('.', { command, cwd: box.root })
      return { data: { results: [{ project: '.', success: exitCode === 0, stdout, stderr }] } }
    },
  })
  const own = [
    testTool('echo', (args, caller) => ({ data: { ...args, ...caller } })),
    testTool('hold', hold),
    testTool('heavy', hold, { expensive: true }),
    run,
  ]
  const toolbox = new Toolbox({ ...core, tools: [...own, ...tools], methods, rider })
  onTestFinished(async () => {
    await core.calls.close()
    await core.programs.endAll()
    await core.calls.journal.close()
    core.store.close()
  })
  const addAgent = (name: string, toolsets?: Toolset[]) =>
    core.agents.add([name], toolsets, { actor: 'operator' })[0]!.token
  const invoke = (name: string, args: unknown = {}, agent = 'ada') => {
    if (!core.agents.find(agent)) addAgent(agent)
    const tool = toolbox.registry.toolFor({ agent: core.agents.get(agent) }, name)!
    return toolbox.invoke({ tool, arguments: args, caller: { agent, replay: false }, way: 'tool', lenient: false })
  }
  /** The structuredContent, with `isError` and the text, once it has been delivered. */
  const call = async (...args: Parameters<typeof invoke>): Promise<Record<string, ReturnType<typeof JSON.parse>>> => {
    const sendable = (await invoke(...args).sendable)!
    sendable.delivered()
    const { structuredContent, isError, text } = sendable.result
    return { ...structuredContent, isError, text }
  }
  return { box, core, toolbox, unseen, held, addAgent, invoke, call }
}

/** `testToolbox` behind the endpoint, with the agent `ada`. */
export async function testEndpoint(...args: Parameters<typeof testToolbox>) {
  const parts = testToolbox(...args)
  const { core, toolbox } = parts
  const open = () => new McpEndpoint({ ...core, toolbox, journal: core.calls.journal, version: '1' })
  let endpoint = open()
  const handle: McpEndpoint['handle'] = (request, response) => endpoint.handle(request, response)
  const server = http.createServer(handle)
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`
  const token = parts.addAgent('ada')

  const send = (body: unknown, headers: http.OutgoingHttpHeaders = {}, { query = '', method = 'POST' } = {}) => {
    const standard = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    }
    const request = http.request(url + query, { method, headers: { ...standard, ...headers } })
    const answered = new Promise<{
      status?: number
      headers: http.IncomingHttpHeaders
      messages: ReturnType<typeof JSON.parse>[]
    }>((resolve) => {
      request.on('error', () => resolve({ headers: {}, messages: [] }))
      request.on('response', (response) => {
        let text = ''
        response.setEncoding('utf8').on('data', (chunk) => (text += chunk))
        response.on('close', () => {
          const streamed = response.headers['content-type'] === 'text/event-stream'
          const texts = streamed ? [...text.matchAll(/^data: (.*)$/gm)].map((match) => match[1]!) : [text]
          const messages = texts.filter(Boolean).flatMap((one) => JSON.parse(one))
          resolve({ status: response.statusCode, headers: response.headers, messages })
        })
      })
    })
    request.end(typeof body === 'string' ? body : JSON.stringify(body))
    return Object.assign(answered, { request })
  }
  return {
    ...parts,
    url,
    token,
    server,
    handle,
    send,
    close: () => endpoint.close(),
    restart: () => void (endpoint = open()),
  }
}
