import { once } from 'node:events'
import net from 'node:net'
import { expect, test } from 'vitest'
import type { TrafficFrame } from '@shared/calls'
import { testEndpoint, testTool } from '../../testing/endpoint'
import { eventually } from '../../testing/sandbox'

const rpc = (method: string, params?: object, id: number | string = 1) => ({ jsonrpc: '2.0', id, method, params })
const tool = (name: string, args?: object, id?: number | string) => rpc('tools/call', { name, arguments: args }, id)
const hello = (protocolVersion = '2025-11-25') =>
  rpc('initialize', { protocolVersion, capabilities: {}, clientInfo: { name: 'raw', version: '1' } })
const cancel = (requestId: number) => ({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } })
const connect = async (send) => ({ 'mcp-session-id': (await send(hello())).headers['mcp-session-id'] })

test('a bad request gets its status, and both it and the reason are journalled without the token', async () => {
  const { send, core, token, url } = await testEndpoint()
  const frames: TrafficFrame[] = []
  core.calls.journal.framed.listen((frame) => frames.push(frame))
  const cases: [number, unknown, object?, object?][] = [
    [401, hello(), { authorization: '' }],
    [401, hello(), { authorization: 'Bearer wrong' }],
    [403, hello(), { origin: 'http://example.invalid' }],
    [403, hello(), { origin: 'null' }],
    [403, hello(), { origin: 'http://127.0.0.1:1' }],
    [403, hello(), { host: 'example.invalid' }],
    [415, hello(), { 'content-type': 'text/plain' }],
    [415, hello(), { 'content-type': 'application/jsonx' }],
    [413, ' '.repeat(33 << 20)],
    [413, ' '.repeat(33 << 20), { 'transfer-encoding': 'chunked' }],
    [400, `{"${token}":`],
    [400, ''],
    [400, '[]'],
    [400, 'null'],
    [400, { id: 1, method: 'ping' }],
    [400, '['.repeat(100_000) + ']'.repeat(100_000)],
    [400, rpc('ping'), { 'mcp-protocol-version': '1999-01-01' }],
    [400, rpc('ping'), { 'mcp-protocol-version': '2026-07-28' }],
    [400, hello(), {}, { query: '?toolsets=swarm,nothing' }],
    [404, rpc('ping'), { 'mcp-session-id': 'made-up' }],
    [405, hello(), {}, { method: 'PUT' }],
  ]
  for (const [status, ...request] of cases) {
    const answer = await send(...request)
    expect([answer.status, typeof answer.messages[0].error.message]).toEqual([status, 'string'])
    expect(frames.splice(0).at(-1)).toMatchObject({ direction: 'out', refused: status })
  }
  await send(`{"${token}":`)
  expect(frames.map(({ direction }) => direction)).toEqual(['in', 'out'])
  expect(JSON.stringify(frames)).not.toContain(token.slice(4, 20))
  const own = { origin: new URL(url).origin, 'content-type': 'application/json; charset=utf-8' }
  expect((await send(hello(), own)).status).toBe(200)
})

test.each(['2025-03-26', '2025-06-18', '2025-11-25'])('revision %s is agreed to', async (revision) => {
  const { send } = await testEndpoint()
  expect((await send(hello(revision))).messages[0].result.protocolVersion).toBe(revision)
})

test('an unknown method gets 404 under 2026-07-28, but not where that would mean a lost connection', async () => {
  const { send } = await testEndpoint()
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'raw', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  }
  for (const method of ['no/such', 'prompts/list', 'ping']) {
    const answer = await send(rpc(method, { _meta }), { 'mcp-protocol-version': '2026-07-28', 'mcp-method': method })
    expect([answer.status, answer.messages[0].error.code], method).toEqual([404, -32601])
  }
  const answer = await send(rpc('no/such'), await connect(send))
  expect([answer.status, answer.messages[0].error.code]).toEqual([200, -32601])
})

test("a call's frames are journalled with it", async () => {
  const { send, core } = await testEndpoint()
  const ids = new Set<string>()
  core.calls.changed.listen((call) => ids.add(call.id))
  await send(tool('echo', { text: 'x' }, 'first'))
  const details = core.calls.details([...ids][0]!)
  expect(details).toMatchObject({ status: 'ok', delivered: true, arguments: { text: 'x' } })
  expect(details.frames.map(({ direction, text }) => [direction, JSON.parse(text).id])).toEqual([
    ['in', 'first'],
    ['out', 'first'],
  ])
})

test('a batch is answered whole, in a stream if a call in it is slow', async () => {
  const { send, held } = await testEndpoint()
  const quick = await send([rpc('ping'), cancel(9), tool('echo', {}, 2)])
  expect(new Set(quick.messages.map(({ id }) => id))).toEqual(new Set([1, 2]))
  const slow = send([tool('hold'), rpc('ping', {}, 2)])
  await once(slow.request, 'response')
  held[0]!()
  expect((await slow).messages.map(({ id }) => id)).toEqual([2, 1])
})

test('a cancel of request 0 closes its stream, and only on its own connection', async () => {
  const { send, held, core } = await testEndpoint()
  const [mine, other] = [await connect(send), await connect(send)]
  const cancelled = send(tool('hold', {}, 0), mine)
  await eventually(() => held.length === 1)
  const spared = send(tool('hold', {}, 0), other)
  await eventually(() => held.length === 2)
  expect((await send(cancel(0), mine)).status).toBe(202)
  expect(await cancelled).toMatchObject({ status: 200, messages: [] })
  expect(core.calls.liveOf('ada').size).toBe(1)
  held[1]!()
  expect((await spared).messages[0].result.isError).toBe(false)
})

test('a call outlives a dropped socket, and what it would have told stays unseen', async () => {
  const { send, held, core, unseen, server } = await testEndpoint()
  unseen.push({ level: 'claimed', stops: true, agent: 'bo', untrusted: {} })
  const arrived = once(server, 'request')
  const dropped = send(tool('hold'))
  const [, response] = await arrived
  await eventually(() => held.length)
  const [call] = core.calls.liveOf('ada')
  dropped.request.destroy()
  await once(response, 'close')
  held[0]!()
  await call!.ended
  expect((await send(tool('echo'))).messages[0].result.structuredContent.notices).toHaveLength(1)
  expect(core.calls.details(call!.id)).toMatchObject({ status: 'ok', delivered: false })
})

test("a connection outlasts a restart, is its agent's alone, and ends with its calls", async () => {
  const { send, restart, addAgent, held } = await testEndpoint()
  const connection = await connect(send)
  restart()
  const { messages } = await send(tool('echo'), connection)
  expect(messages[0].result.structuredContent.connection).toBe(connection['mcp-session-id'])
  expect((await send(rpc('ping'), { ...connection, authorization: `Bearer ${addAgent('bo')}` })).status).toBe(404)
  const running = send(tool('hold'), connection)
  await eventually(() => held.length)
  expect((await send('', connection, { method: 'DELETE' })).status).toBe(200)
  expect((await running).messages).toEqual([])
  expect((await send(rpc('ping'), connection)).status).toBe(404)
})

test("a URL cannot widen an agent's toolsets, and a tool can hide itself", async () => {
  const secret = testTool('secret', () => ({ data: {} }), { toolset: 'repos', offeredTo: (agent) => agent === 'ada' })
  const { send, addAgent } = await testEndpoint([secret], { 'secret/do': secret })
  const bo = { authorization: `Bearer ${addAgent('bo', ['repos'])}` }
  const { messages } = await send(rpc('tools/list'), bo, { query: '?toolsets=swarm,repos' })
  expect(messages[0].result.tools.map(({ name }) => name)).toEqual(['run', 'call_result'])
  expect((await send(tool('echo'), bo)).messages[0].error.code).toBe(-32602)
  expect((await send(rpc('secret/do'), bo)).messages[0].error.code).toBe(-32601)
  expect((await send(rpc('secret/do'))).messages[0].result).toEqual({})
})

test('?lenient=1 and the folder header reach the call', async () => {
  const { send } = await testEndpoint()
  const headers = { 'swarmdeck-cwd': encodeURIComponent('/My Projects (old)/é') }
  const { messages } = await send(tool('echo', { count: '3' }), headers, { query: '?lenient=1' })
  expect(messages[0].result.structuredContent).toMatchObject({ count: 3, cwd: '/My Projects (old)/é' })
})

test('a client that stalls in its body holds up nobody, and is journalled when it goes', async () => {
  const { send, url, token, core, server } = await testEndpoint()
  const refused: unknown[] = []
  core.calls.journal.framed.listen((frame) => refused.push(frame.refused))
  const { host, port } = new URL(url)
  const socket = net.connect(Number(port), '127.0.0.1')
  const head = `Host: ${host}\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json\r\nContent-Length: 99`
  socket.write(`POST /mcp HTTP/1.1\r\n${head}\r\n\r\n{`)
  await once(server, 'request')
  expect((await send(rpc('ping'))).messages[0].result).toEqual({})
  socket.destroy()
  await eventually(() => refused.includes(408))
})
