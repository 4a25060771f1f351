import { PassThrough, Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { testEndpoint } from '../../../testing/endpoint'
import { testHost } from '../../../testing/host'
import { eventually } from '../../../testing/sandbox'
import { type AddressBook, EnrolledAddress, fixedAddress } from './address'
import { linesOf } from './lines'
import { Relay } from './relay'
import { Upstream } from './upstream'

const clientInfo = { name: 'Some Editor', version: '1' }
const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo }
const _meta = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': clientInfo,
  'io.modelcontextprotocol/clientCapabilities': {},
}

function relayed(addresses: AddressBook, options = {}, grace?: () => Promise<unknown>) {
  const [input, output] = [new PassThrough(), new PassThrough()]
  const relay = new Relay(new Upstream(addresses, { lenient: false, cwd: '/some where', ...options }), output)
  const ended = relay.run(input, grace).then(() => relay.close())
  const heard = []
  output.on('data', (line) => heard.push(JSON.parse(line)))
  onTestFinished(() => relay.close())
  const send = (message) => input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const answer = (id) => eventually(() => heard.find((message) => message.id === id))
  let lastId = 100
  const ask = (method, params?) => (send({ id: ++lastId, method, params }), answer(lastId))
  return { input, ended, heard, send, answer, ask }
}

test('it passes on its options and its folder, in both kinds of revision', async () => {
  const { ask } = relayed(fixedAddress(await testEndpoint()), { lenient: true, toolsets: ['swarm'] })
  const stateless = await ask('tools/call', { name: 'echo', arguments: { count: '2' }, _meta })
  expect(stateless.result.structuredContent).toMatchObject({ count: 2, cwd: '/some where' })
  const [, { result }] = await Promise.all([ask('initialize', hello), ask('tools/call', { name: 'echo' })])
  expect(result.structuredContent.connection).toMatch(/^conn_/)
  expect((await ask('tools/list')).result.tools.map(({ name }) => name)).not.toContain('run')
})

test.each([{}, { _meta }])('a cancel right behind its request ends the call, and gets no answer (%#)', async (more) => {
  const world = await testEndpoint()
  const { ask, send, heard } = relayed(fixedAddress(world))
  const statuses = new Set()
  world.core.calls.changed.listen(({ row }) => statuses.add(row.status))
  send({ id: 0, method: 'tools/call', params: { name: 'hold', ...more } })
  if (more._meta) await eventually(() => world.held.length)
  send({ method: 'notifications/cancelled', params: { requestId: 0 } })
  await eventually(() => statuses.has('cancelled'))
  await ask('ping')
  expect(heard).toHaveLength(1)
})

test('the end of its input lets quick calls answer, and cancels the others', async () => {
  const world = await testEndpoint()
  const quickOnesAnswered = () => eventually(() => heard.length === 2 && world.held.length === 1)
  const { send, input, ended, heard } = relayed(fixedAddress(world), {}, quickOnesAnswered)
  send({ id: 1, method: 'initialize', params: hello })
  send({ id: 2, method: 'tools/call', params: { name: 'hold' } })
  send({ id: 3, method: 'tools/call', params: { name: 'echo' } })
  input.end()
  await ended
  expect([heard.map(({ id }) => id), world.held.length, world.core.calls.liveCount]).toEqual([[1, 3], 1, 0])
})

test('a bad line, a refusal and a host that dies under a call each get an error', async () => {
  const world = await testEndpoint()
  const { input, answer, ask } = relayed(fixedAddress(world))
  input.write('not json\n')
  expect((await answer(null)).error.code).toBe(-32700)
  const running = ask('tools/call', { name: 'hold' })
  await eventually(() => world.held.length)
  world.server.closeAllConnections()
  expect((await running).error.message).toContain('went away')
  world.core.agents.revoke('ada', { actor: 'operator' })
  expect((await ask('ping')).error.message).toContain('revoked')
  expect(world.held).toHaveLength(1)
})

test('a message that a dying host never read is sent again', async () => {
  const world = await testEndpoint()
  world.server.once('connection', (socket) => socket.destroy())
  expect((await relayed(fixedAddress(world)).ask('ping')).result).toEqual({})
})

test('it is a new agent named after its client, stays that agent across a restart, and stays revoked', async () => {
  const host = await testHost()
  const { ask } = relayed(new EnrolledAddress(host.root, undefined))
  await ask('initialize', hello)
  await host.restart()
  expect((await ask('ping')).result).toEqual({})
  expect(host.core.agents.list().map(({ name }) => name)).toEqual(['some-editor-1'])
  await host.operator.request('agents.revoke', { name: 'some-editor-1' })
  expect((await ask('ping')).error.message).toContain('revoked')
})

test('lines come out whole wherever the chunks end, and a long one is dropped', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '😀'), minLength: 1 }))
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 9 }), async (sent, size) => {
    const bytes = Buffer.from(sent.join('\n'))
    const count = Math.ceil(bytes.length / size)
    const chunks = Array.from({ length: count }, (_, index) => bytes.subarray(index * size, (index + 1) * size))
    const read = []
    for await (const line of linesOf(Readable.from(chunks), 16)) read.push(line)
    expect(read).toEqual(sent.map((line) => (Buffer.byteLength(line) > 16 ? undefined : line)))
  })
  await fc.assert(property, { seed: 5 })
})

test('a relay that was only asked for its revisions leaves no agent behind', async () => {
  const host = await testHost()
  for (const method of ['server/discover', 'tools/list']) {
    const { ask, input, ended } = relayed(new EnrolledAddress(host.repo.dir, undefined))
    await ask(method, { _meta })
    input.end()
    await ended
  }
  expect((await host.operator.request('agents.list', {})).map(({ name }) => name)).toEqual(['some-editor-1'])
})
