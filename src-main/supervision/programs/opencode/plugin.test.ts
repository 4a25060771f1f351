import { once } from 'node:events'
import http from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { eventually, sandbox, writeFiles } from '../../../testing/sandbox'
import { pluginFor } from './plugin'

const CALL = { tool: 'edit', sessionID: 'ses_1', args: {} }
const status = (type: string, sessionID = 'ses_1') => ({
  event: { type: 'session.status', properties: { sessionID, status: { type } } },
})

/** The plugin of a connected agent, with a host that gives each of `answers` once, by the type of the hook. */
async function start(answers: Record<string, object> = {}, setup = {}) {
  const heard = []
  const host = http.createServer(async (request, response) => {
    const payload = await json(request)
    heard.push(payload)
    response.end(JSON.stringify(answers[payload.type]))
    delete answers[payload.type]
  })
  await once(host.listen(0, '127.0.0.1'), 'listening')
  const { root } = sandbox()
  const origin = `http://127.0.0.1:${host.address().port}`
  writeFiles(root, { [`addresses/${process.pid}`]: JSON.stringify({ origin, token: 'made-up' }) })
  const get = async () => ({ data: { agent: 'plan', model: { providerID: 'scripted', id: 'other' } } })
  const client = { session: { get, abort: vi.fn(), promptAsync: vi.fn() }, _client: { post: vi.fn() } }
  const plugin = pluginFor({ address: path.join(root, 'addresses'), ...setup })
  const hooks = await plugin.server({ client })
  onTestFinished(async () => {
    await hooks.dispose()
    host.close()
  })
  return { plugin, hooks, client, heard, host }
}

test('tools work while the host is away', async () => {
  const { hooks, host } = await start({ 'tool.execute.before': { kind: 'refuse', text: 'No.' } })
  await once(host.close(), 'close')
  const result = { output: 'Edited.' }
  await hooks['tool.execute.before'](CALL, { args: {} })
  await hooks['tool.execute.after'](CALL, result)
  expect(result.output).toBe('Edited.')
})

test("a wake goes to the agent's own conversation with its mode and model", async () => {
  const { hooks, client } = await start({ 'plugin.waits': { kind: 'wake', text: 'Go on.' } })
  const child = { sessionID: 'ses_child', info: { parentID: 'ses_1' } }
  void hooks.event(status('busy'))
  void hooks.event({ event: { type: 'session.created', properties: child } })
  void hooks.event(status('busy', 'ses_child'))
  await eventually(() => client.session.promptAsync.mock.lastCall)
  expect(client.session.promptAsync.mock.calls[0][0]).toMatchObject({
    path: { id: 'ses_1' },
    body: { agent: 'plan', model: { modelID: 'other' }, parts: [{ text: 'Go on.' }] },
  })
})

test('a prompt ends the wait for a retry, but not a turn in which the model answers again', async () => {
  const { hooks, client } = await start()
  for (const type of ['busy', 'retry', 'busy']) await hooks.event(status(type))
  await hooks['chat.message']({ sessionID: 'ses_1' })
  expect(client.session.abort).toHaveBeenCalledOnce()
  await hooks.event({ event: { type: 'message.part.updated', properties: { part: { type: 'step-start' } } } })
  await hooks['chat.message']({ sessionID: 'ses_1' })
  expect(client.session.abort).toHaveBeenCalledOnce()
})

test('the text of a resume is sent once, also if OpenCode starts the plugin again', async () => {
  const { plugin, client } = await start({}, { resume: { session: 'ses_1', text: 'Go on.' } })
  await (await plugin.server({ client })).dispose()
  expect(client.session.promptAsync).toHaveBeenCalledOnce()
})

test('the host is told when OpenCode does not take an answer', async () => {
  const { hooks, client, heard } = await start({ 'permission.asked': { kind: 'permit' } })
  client._client.post.mockRejectedValue(new Error('No such route'))
  await hooks.event({ event: { type: 'permission.asked', properties: { id: 'per_1' } } })
  expect(heard.at(-1)).toMatchObject({ type: 'plugin.failed', properties: { cause: 'No such route' } })
})

test.each([
  [{ '*': 'ask' }, { '*': 'ask', edit: { '*': 'allow', '../*': 'ask' } }],
  [{ edit: { '*': 'ask', '*.env': 'deny' } }, { edit: { '*': 'allow', '../*': 'ask', '*.env': 'deny' } }],
  [
    { '*': 'ask', edit: 'deny' },
    { '*': 'ask', edit: 'deny' },
  ],
  [
    { 'swarmdeck_meta_*': 'deny', 'swarmdeck_meta_exec *': 'ask' },
    { 'swarmdeck_meta_exec *': 'ask', 'swarmdeck_meta_*': 'deny' },
  ],
])("edits in the worktree need no permission, but the user's refusals stay: %j", async (permission, expected) => {
  const { hooks } = await start({}, { isLaunch: true })
  const config = { permission }
  await hooks.config(config)
  // The order of the rules matters.
  expect(JSON.stringify(config.permission)).toBe(JSON.stringify(expected))
})
