import {
  Client as StatelessClient,
  StreamableHTTPClientTransport as StatelessTransport,
} from '@modelcontextprotocol/client'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { describe, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { testEndpoint, testTool } from '../../testing/endpoint'
import { eventually } from '../../testing/sandbox'

const info = { name: 'probe', version: '7' }

const lines = {
  async 'with connections'(url: URL, requestInit: RequestInit) {
    const client = new Client(info)
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit }))
    return { client, call: (params, options?) => client.callTool(params, undefined, options) }
  },
  async '2026-07-28'(url: URL, requestInit: RequestInit) {
    const client = new StatelessClient(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } })
    await client.connect(new StatelessTransport(url, { requestInit }))
    return { client, call: (params, options?) => client.callTool(params, options) }
  },
}

describe.each(Object.entries(lines))('the official client, %s', (_name, open) => {
  async function connected(query = '') {
    const method = testTool('count', ({ count }) => ({ data: { count } }))
    const world = await testEndpoint([], { 'thing/count': method })
    const opened = await open(new URL(world.url + query), { headers: { authorization: `Bearer ${world.token}` } })
    onTestFinished(() => opened.client.close())
    return { ...world, ...opened }
  }

  test('is taught the workflow, lists the tools and calls one', async () => {
    const { client, call, core } = await connected()
    expect(client.getInstructions()).toContain('task_start')
    const { tools } = await client.listTools()
    expect(tools.map(({ name }) => name)).toEqual(['echo', 'hold', 'heavy', 'run', 'call_result'])
    expect(tools[3]!.annotations).toEqual({ readOnlyHint: false, destructiveHint: true })
    const result = await call({ name: 'echo', arguments: { text: 'hello' } })
    expect(result.structuredContent).toMatchObject({ notices: [], text: 'hello', agent: 'ada' })
    expect(result.content[0].text).toContain('text: hello')
    expect(core.agents.get('ada').client).toBe('probe 7')
  })

  test('is offered only the chosen toolsets, and call_result', async () => {
    const { client, call } = await connected('?toolsets=repos')
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['run', 'call_result'])
    expect(client.getInstructions()).not.toContain('task_start')
    await expect(call({ name: 'echo' })).rejects.toThrow('Unknown tool "echo"')
  })

  test('hears progress, and is answered meanwhile', async () => {
    const { client, call, held } = await connected()
    const heard = []
    const result = call({ name: 'hold' }, { onprogress: (progress) => heard.push(progress.progress) })
    await eventually(() => heard.length >= 2)
    expect((await client.listTools()).tools).not.toHaveLength(0)
    held[0]!()
    expect((await result).structuredContent.released).toBe(true)
    expect(heard.slice(0, 2)).toEqual([1, 2])
  })

  test('cancels a call, whose notices stay unseen and whose work is journalled', async () => {
    const { call, held, core, unseen } = await connected()
    unseen.push({ level: 'claimed', stops: true, agent: 'bo', untrusted: {} })
    const abort = new AbortController()
    const result = call({ name: 'hold' }, { signal: abort.signal })
    await eventually(() => held.length)
    const [live] = core.calls.liveOf('ada')
    abort.abort()
    await expect(result).rejects.toThrow()
    await live!.ended
    expect(core.calls.details(live!.id)).toMatchObject({
      status: 'cancelled',
      delivered: false,
      result: { did: 'half' },
    })
    expect((await call({ name: 'echo' })).structuredContent.notices).toHaveLength(1)
    expect((await call({ name: 'echo' })).structuredContent.notices).toHaveLength(0)
  })

  test('is told when the operator cancels', async () => {
    const { call, held, core } = await connected()
    const result = call({ name: 'hold' })
    await eventually(() => held.length)
    await core.calls.cancelAllOf('ada', 'The operator cancelled it.')
    expect(await result).toMatchObject({ isError: true, structuredContent: { error: { code: 'cancelled' } } })
  })

  test("calls a method beside MCP's own", async () => {
    const { client } = await connected()
    const ask = (method, params) => client.request({ method, params }, z.looseObject({}))
    expect(await ask('thing/count', { count: 3 })).toMatchObject({ count: 3 })
    await expect(ask('thing/count', { count: '3' })).rejects.toMatchObject({ code: -32602 })
    await expect(ask('thing/other', {})).rejects.toThrow(/not found/i)
  })
})
