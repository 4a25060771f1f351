import { once } from 'node:events'
import net from 'node:net'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { testEndpoint } from '../../testing/endpoint'
import { eventually } from '../../testing/sandbox'
import { Port } from '../http/port'
import { PER_TURN } from './admission'

// What arrives behind these waits for many turns of the event loop.
const AHEAD = 20 * PER_TURN

const rpc = (method: string, params?: object) => ({ jsonrpc: '2.0', id: 1, method, params })
const tool = (name: string, more?: object) => rpc('tools/call', { name, ...more })
const CANCEL = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } }

async function scene() {
  const endpoint = await testEndpoint()
  const { host, port } = new URL(endpoint.url)
  const other = endpoint.addAgent('bo')
  const text = (message?: object, headers: object = {}) => {
    const body = message ? JSON.stringify(message) : ''
    const own = { host, authorization: `Bearer ${endpoint.token}`, 'content-type': 'application/json' }
    const lines = Object.entries({ ...own, 'content-length': body.length, ...headers }).map((one) => one.join(': '))
    return [`${message ? 'POST' : 'DELETE'} /mcp HTTP/1.1`, ...lines, '', body].join('\r\n')
  }
  const connect = async () => {
    const socket = net.connect(Number(port), '127.0.0.1')
    onTestFinished(() => void socket.destroy())
    await Promise.all([once(socket, 'connect'), once(endpoint.server, 'connection')])
    return socket
  }
  const [crowd, socket] = [await connect(), await connect()]
  /** Resolves once the first of them has arrived. */
  const flood = async () => {
    crowd.resume().write(text(rpc('ping'), { authorization: `Bearer ${other}` }).repeat(AHEAD))
    await once(endpoint.server, 'request')
  }
  const sendAndGo = async (...request: Parameters<typeof text>) => {
    await flood()
    socket.write(text(...request), () => socket.destroy())
  }
  const methods: unknown[] = []
  endpoint.core.calls.journal.framed.listen((frame) => frame.direction === 'in' && methods.push(frame.method))
  return { ...endpoint, socket, text, flood, sendAndGo, methods }
}

test.each([
  ['a cancel', CANCEL],
  ['the end of a connection', undefined],
])('%s counts although its client has gone before its turn', async (_, message) => {
  const { send, sendAndGo, held, core } = await scene()
  const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'raw', version: '1' } }
  const connection = { 'mcp-session-id': (await send(rpc('initialize', hello))).headers['mcp-session-id'] }
  void send(tool('hold'), connection)
  await eventually(() => held.length)
  await sendAndGo(message, connection)
  await eventually(() => core.calls.liveOf('ada').size === 0)
})

test('a call begins although its client has gone before its turn', async () => {
  const { sendAndGo, held } = await scene()
  await sendAndGo(tool('hold'))
  await eventually(() => held.length)
})

test('under 2026-07-28, a call whose client has gone before its turn is journalled and does not begin', async () => {
  const { send, sendAndGo, held, methods } = await scene()
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': { name: 'raw', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  }
  const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'hold' }
  await sendAndGo(tool('hold', { _meta }), headers)
  await eventually(() => methods.includes('tools/call'))
  await send(rpc('ping'))
  expect(held).toEqual([])
})

test('an agent that is revoked while its request arrives is refused', async () => {
  const { socket, text, server, send, core } = await scene()
  const request = text(tool('echo'))
  socket.write(request.slice(0, -1))
  await once(server, 'request')
  await send(rpc('ping'))
  core.agents.revoke('ada', { actor: 'operator' })
  socket.write(request.slice(-1))
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 401/)
})

test('no request still waits for its turn when the endpoint has closed', async () => {
  const { flood, close, methods } = await scene()
  await flood()
  await close()
  expect(methods).toHaveLength(AHEAD)
})

test('a call and its cancel count, in that order, although their client goes while the port holds them', async () => {
  const { handle, text, methods, core } = await scene()
  const port = new Port(core.log)
  onTestFinished(() => port.close())
  const number = await port.listen(0)
  const requests = [tool('hold'), CANCEL].map((message) => text(message, { host: `127.0.0.1:${number}` }))
  await once(net.connect(number, '127.0.0.1').end(requests.join('')).resume(), 'close')
  await nextTurn()
  port.serve({ request: handle, upgrade: () => {} })
  await expect.poll(() => methods).toEqual(['tools/call', 'notifications/cancelled'])
  await eventually(() => core.calls.liveOf('ada').size === 0)
})
