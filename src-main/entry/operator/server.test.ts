import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { expect, test } from 'vitest'
import { WebSocket } from 'ws'
import { OperatorClient } from '@shared/api/client'
import { exchangeCode, openWebSocket } from '@shared/api/web-socket'
import { type TestHost, testHost } from '../../testing/host'

const originOf = (host: TestHost) => new URL(host.info.mcp_url).origin
const newCode = (host: TestHost) => host.running.uiUrl().split('#code=')[1]!
const socketOf = (host: TestHost, token: string, headers = {}) =>
  new WebSocket(`${originOf(host).replace('http', 'ws')}/operator`, ['swarmdeck', token], { headers })

function handshake(host: TestHost, token: string, headers = {}) {
  return new Promise((resolve) => {
    const socket = socketOf(host, token, headers)
    socket.on('open', () => resolve(101)).on('error', (error) => resolve(Number(/\d{3}/.exec(error.message)?.[0])))
  })
}

async function get(host: TestHost, target: string, headers = {}) {
  const [response] = await once(http.get(originOf(host), { path: target, headers, agent: false }), 'response')
  return (response as http.IncomingMessage).resume()
}

test("an agent's token opens nothing of the operator's, and the operator's nothing of an agent's", async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  expect(await handshake(host, ada.token)).toBe(401)
  await expect(exchangeCode(originOf(host), ada.token)).rejects.toMatchObject({ code: 'code_used' })
  const headers = {
    authorization: `Bearer ${await exchangeCode(originOf(host), newCode(host))}`,
    'content-type': 'application/json',
  }
  expect((await fetch(host.info.mcp_url, { method: 'POST', headers, body: '{}' })).status).toBe(401)
})

test('a code works once and is no token; its token outlasts a restart', async () => {
  const host = await testHost()
  const code = newCode(host)
  expect(await handshake(host, code)).toBe(401)
  const token = await exchangeCode(originOf(host), code)
  await expect(exchangeCode(originOf(host), code)).rejects.toMatchObject({ code: 'code_used' })
  await host.restart()
  const client = new OperatorClient(
    await openWebSocket(originOf(host), token, (url, names) => new WebSocket(url, names)),
  )
  expect(await client.request('pause.get', {})).toEqual({ paused: false })
})

test('a page of another site or port gets no WebSocket, even with a token', async () => {
  const host = await testHost()
  const token = await exchangeCode(originOf(host), newCode(host))
  expect(await handshake(host, token, { origin: originOf(host) })).toBe(101)
  for (const origin of ['http://example.invalid', 'http://127.0.0.1:3000', 'null']) {
    expect(await handshake(host, token, { origin })).toBe(403)
  }
  expect(await handshake(host, token, { host: 'example.invalid' })).toBe(403)
})

test('the workbench comes with its policy and no cookie, and nothing else can be fetched', async () => {
  const host = await testHost()
  const page = await get(host, '/')
  expect(page.statusCode).toBe(200)
  expect(page.headers['content-security-policy']).toContain("script-src 'self'")
  expect(page.headers['set-cookie']).toBeUndefined()
  expect((await get(host, '/', { host: 'example.invalid' })).statusCode).toBe(403)
  for (const target of ['/../main/cli.js', '/assets/../../main/cli.js', '/%2e%2e/main/cli.js', '/..\\main\\cli.js']) {
    expect((await get(host, target)).statusCode).toBe(404)
  }
})

test('what is no frame closes that link alone', async () => {
  const host = await testHost()
  const socket = socketOf(host, await exchangeCode(originOf(host), newCode(host)))
  await once(socket, 'open')
  socket.send('{"type":')
  await once(socket, 'close')
  expect(await host.operator.request('agents.list', {})).toEqual([])
})

test('commands are journalled, and no token or code is kept', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const code = (await host.operator.request('host.link', {})).ui_url.split('#code=')[1]!
  const token = await exchangeCode(originOf(host), code)
  await host.operator.request('agents.list', {})
  const { calls } = await host.operator.request('calls.list', { filter: 'agent:operator' })
  expect(calls).toMatchObject([{ tool: 'host.link' }, { tool: 'agents.add', summary: 'ada' }])
  const { events } = await host.operator.request('events.list', {})
  expect(events).toContainEqual(expect.objectContaining({ kind: 'agent.added', actor: 'operator', call: calls[1]!.id }))
  await host.stop()
  const files = fs.readdirSync(host.info.state_dir, { withFileTypes: true }).filter((entry) => entry.isFile())
  const kept = files.map(({ name }) => fs.readFileSync(path.join(host.info.state_dir, name), 'latin1')).join()
  expect([ada.token, code, token].filter((secret) => kept.includes(secret))).toEqual([])
})

test('wrong input and unknown names are refused, and nothing runs', async () => {
  const { operator } = await testHost()
  await expect(operator.request('pause.set', { paused: 'true' })).rejects.toMatchObject({ code: 'invalid_input' })
  const failure = await new Promise((resolve) => operator.subscribe('constructor', {}, () => {}, resolve))
  expect(failure).toMatchObject({ code: 'unknown_method' })
  expect((await operator.request('calls.list', {})).total).toBe(0)
})

test("revoking an agent ends its calls and its token, and no other agent's", async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const started = host.core.calls.changed.next(new AbortController().signal)
  const answer = ada.try('meta_exec', { command: ['sleep', '60'] })
  await started
  expect(await host.operator.request('agents.revoke', { name: 'ada' })).toEqual({ name: 'ada', cancelled: 1 })
  expect(await answer).toMatchObject({ error: { code: 'cancelled' } })
  await expect(ada.client.ping()).rejects.toMatchObject({ code: 401 })
  expect(await bo.client.ping()).toEqual({})
})
