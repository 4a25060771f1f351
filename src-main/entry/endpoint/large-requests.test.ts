import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { readOutgoing } from '../../start/cli/relay/outgoing'
import { testEndpoint, testTool } from '../../testing/endpoint'
import { eventually } from '../../testing/sandbox'

// Leaves 2 MiB for large requests.
vi.mock('node:v8', () => ({ getHeapStatistics: () => ({ heap_size_limit: 16 << 20 }) }))

const list = (item: string, count: number) => `[${Array(count).fill(item).join()}]`
const call = (name: string, args: string) =>
  `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`
const nested = testTool('nested', () => ({ data: {} }), {
  input: z.strictObject({ lists: z.array(z.array(z.strictObject({ path: z.string() }))) }),
})

test.each([
  ['objects', call('echo', list('{}', 3e5))],
  ['lists', call('echo', list('[[]]', 2e5))],
  ['numbers', call('echo', list('1', 3e5))],
  ['keys', call('echo', `{${Array.from({ length: 3e5 }, (_, key) => `"${key}":0`).join()}}`)],
  ['values in a batch', list(call('echo', list('1', 3000)), 100)],
])('a request of too many %s is refused', async (_, body) => {
  const { status, messages } = await (await testEndpoint()).send(body)
  expect([status, messages[0].error.message]).toEqual([413, expect.stringContaining('more than 250000 values')])
})

test.each([
  ['wrong items', '', list(list('{}', 2e5), 1), /path" is required \(a string\)\. Nothing was run/],
  ['one string to decode', '?lenient=1', `"${list('[]', 3e5)}"`, /over 250000 values/],
  ['many strings to decode', '?lenient=1', list(`"${list('{}', 1000)}"`, 300), /over 250000 values/],
])('arguments with %s get one short error', async (_, query, lists, message) => {
  const { send } = await testEndpoint([nested])
  const { messages } = await send(call('nested', `{"lists":${lists}}`), {}, { query })
  expect(messages[0].result.structuredContent.error.message).toMatch(message)
})

test('a large request holds its room until its call ends, even if its client has gone', async () => {
  const { send, held, core } = await testEndpoint()
  const args = JSON.stringify({ text: ',{['.repeat(1 << 20) })
  const first = send(call('hold', args))
  await eventually(() => held.length)
  first.request.destroy()
  expect((await send(call('echo', args))).status).toBe(429)
  expect((await send(call('echo', '{}'))).status).toBe(200)
  const [live] = core.calls.liveOf('ada')
  held[0]!()
  await live!.ended
  expect((await send(call('echo', args))).status).toBe(200)
})

test('the relay finds the id of a message that is too large to parse', () => {
  const params = `{"id":1,"list":${list('{}', 3e5)},"more":{"id":2}}`
  expect(readOutgoing(`{"jsonrpc":"2.0","id":7,"params":${params}}`).id).toBe(7)
  expect(readOutgoing(`{"params":${params}, "id": "a", "jsonrpc": "2.0"}`).id).toBe('a')
  expect(readOutgoing(`{"params":${params}}`).id).toBeUndefined()
})
