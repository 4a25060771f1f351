import { expect, test } from 'vitest'
import { OpenCodeListener } from './listener'

const posted = (type: string, properties: object, subagent = false) => ({
  type,
  properties: { sessionID: subagent ? 'ses_child' : 'ses_1', ...properties },
  subagent,
})
const status = (type: string, message = '') => posted('session.status', { status: { type, message } })
const [BUSY, IDLE] = [status('busy'), status('idle')]
const STARTED = { kind: 'turn_started' }
const error = (name: string, data: object) => posted('session.error', { error: { name, data } })
const words = (text: string, subagent = false) =>
  posted('message.part.updated', { part: { type: 'text', text } }, subagent)
const message = (id: string, cost: number) =>
  posted('message.updated', {
    info: { id, cost, tokens: { input: 70, output: 4, reasoning: 1, cache: { read: 20, write: 10 } } },
  })

function eventsOf(payloads: object[], earlier?) {
  const listener = new OpenCodeListener(earlier)
  return payloads.flatMap((payload) => listener.read({ ...payload }).events)
}

test("a turn starts and ends once, with the agent's own last words", () => {
  const subagent = [words('Found it.', true), { ...IDLE, subagent: true }]
  expect(eventsOf([BUSY, BUSY, words('Done.'), ...subagent, BUSY, IDLE, IDLE, BUSY, IDLE])).toEqual([
    STARTED,
    { kind: 'turn_ended', lastWords: 'Done.' },
    STARTED,
    { kind: 'turn_ended' },
  ])
  expect(new OpenCodeListener(undefined).read(words('Found it.', true)).conversation).toBeUndefined()
})

test.each([
  [error('MessageAbortedError', { message: 'Aborted' }), { kind: 'interrupted' }],
  [error('APIError', { message: 'No.', statusCode: 400 }), { kind: 'turn_failed', cause: 'api_error', text: 'No.' }],
  [error('APIError', { message: 'No.', statusCode: 429 }), { kind: 'turn_failed', cause: 'usage_limit', text: 'No.' }],
])('an error takes the place of the end of its turn (%#)', (payload, event) => {
  expect(eventsOf([BUSY, payload, IDLE, IDLE])).toEqual([STARTED, event])
})

test('an error from which OpenCode recovers is not reported', () => {
  const troubles = [error('ContextOverflowError', {}), BUSY, status('retry', 'Provider is overloaded'), BUSY]
  expect(eventsOf([BUSY, ...troubles, IDLE])).toEqual([STARTED, { kind: 'turn_ended' }])
})

test('a usage limit is reported once, and holds until the model answers a retry', () => {
  const retry = status('retry', 'The usage limit is reached.')
  const kinds = eventsOf([BUSY, retry, BUSY, retry, BUSY, message('a', 0), IDLE]).map(({ kind }) => kind)
  expect(kinds).toEqual(['turn_started', 'turn_failed', 'usage', 'turn_started', 'turn_ended'])
})

test('each message adds to the earlier usage once, and a model without a price has no cost', () => {
  const earlier = { input_tokens: 1000, output_tokens: 100, usd: 1 }
  expect(eventsOf([message('a', 0.5), message('a', 0.5), message('b', 0.25)], earlier).at(-1)).toEqual({
    kind: 'usage',
    usage: { input_tokens: 1200, output_tokens: 110, cached_tokens: 40, usd: 1.75 },
  })
  expect(eventsOf([message('a', 0)])[0]).not.toHaveProperty('usage.usd')
})

test.each([
  ['write', { filePath: '/w/a', content: '' }, { kind: 'edit', paths: ['/w/a'] }],
  [
    'apply_patch',
    { patchText: '*** Update File: a\n*** Move to: b\n+*** Add File: no\n*** Delete File: c d' },
    { kind: 'edit', paths: ['a', 'b', 'c d'] },
  ],
  ['bash', { command: 'ls' }, { kind: 'command', command: 'ls' }],
  ['swarmdeck_commit_and_land', {}, { kind: 'swarmdeck', name: 'commit_and_land' }],
  ['edit', { filePath: 7 }, { kind: 'other' }],
])('the use of %s with %j is understood', (tool, args, use) => {
  expect(eventsOf([posted('tool.execute.before', { tool, args })])).toMatchObject([{ kind: 'before_tool', tool: use }])
})

test("notices wait after a failed tool and after a subagent's tool, but not after a failed command", () => {
  const command = { tool: 'bash', args: { command: 'false' }, exit: 1 }
  const part = { type: 'tool', tool: 'read', state: { status: 'error', input: { filePath: 'a' } } }
  expect(
    eventsOf([
      posted('message.part.updated', { part }),
      posted('tool.execute.after', command, true),
      posted('tool.execute.after', command),
    ]),
  ).toMatchObject([true, true, false].map((dropsContext) => ({ kind: 'after_tool', failed: true, dropsContext })))
})

test("a subagent's land is told from the agent's, since its refusal would not reach the agent", () => {
  const land = { tool: 'swarmdeck_commit_and_land', args: {} }
  const events = eventsOf([true, false].map((subagent) => posted('tool.execute.before', land, subagent)))
  expect(events.map(({ bySubagent }) => bySubagent)).toEqual([true, undefined])
})

test.each([
  ['bash', ['cat a', 'rm a'], { command: 'cat a; rm a' }, { kind: 'command', command: 'cat a; rm a' }],
  ['edit', ['../a'], { filepath: '/a', diff: '+x' }, { kind: 'edit', paths: ['/a'], diff: '+x' }],
  ['external_directory', ['/etc/*'], {}, { kind: 'other', name: 'external_directory /etc/*' }],
])('a request for %s says what it is for', (permission, patterns, metadata, tool) => {
  expect(eventsOf([posted('permission.asked', { id: 'per_1', permission, patterns, metadata })])).toMatchObject([
    { kind: 'permission_asked', id: 'per_1', tool },
  ])
})

test("a request to use an MCP server's tool has the arguments of its call", () => {
  const call = (callID: string, command: string) =>
    posted('tool.execute.before', { tool: 'swarmdeck_meta_exec', callID, args: { command } })
  const request = {
    id: 'per_1',
    permission: 'swarmdeck_meta_exec',
    patterns: ['*'],
    metadata: {},
    tool: { callID: 'a' },
  }
  expect(eventsOf([call('a', 'make'), call('b', 'ls'), posted('permission.asked', request)]).at(-1)).toMatchObject({
    tool: { kind: 'swarmdeck', name: 'meta_exec', input: { command: 'make' } },
  })
})

test('an unknown event is passed over, and a known event of a new shape is an error', () => {
  expect(eventsOf([posted('todo.updated', {})])).toEqual([])
  expect(() => eventsOf([posted('session.status', { status: 'idle' })])).toThrow(/status/)
})
