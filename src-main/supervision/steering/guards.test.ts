import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { HookedAgent, hookedHost } from '../../testing/hooked-agent'
import { makeRepo } from '../../testing/repo'
import { eventually, rows } from '../../testing/sandbox'
import { Waker } from './waker'

const using = (tool_name: string, tool_input: object = {}) => ({ tool_name, tool_input })

test("every tool that lands is refused past the operator's unread word, by either name of our server", async () => {
  const host = await hookedHost()
  const ada = await host.launch()
  for (const tool of ['mcp__swarmdeck__resolve_and_land', 'mcp__swarmdeck___commit_and_land']) {
    await host.operator.request('messages.send', { to: [ada.name], text: 'Do not land this' })
    expect(await ada.hook('PreToolUse', using(tool))).toMatch(/"deny".*Do not land this/)
  }
})

test("a subagent is refused like its agent, and leaves the agent's messages unread", async () => {
  const host = await hookedHost()
  const [ada, bo] = await Promise.all([host.launch(), host.agent('bo')])
  await bo.start('Reorder the sources', { claims: ['src'] })
  await host.operator.request('messages.send', { to: [ada.name], text: 'Do not land this' })
  const tries = (tool: object) => ada.hook('PreToolUse', { ...tool, agent_id: 'a-subagent' })
  expect(await tries(ada.editing('src/a.txt'))).toMatch(/"deny".*bo has claimed/)
  expect(await tries(ada.editing('src/a.txt'))).toBe('')
  expect(await tries(using('mcp__swarmdeck__commit_and_land'))).toContain('"deny"')
  expect(await ada.run('ls')).toContain('Do not land this')
})

test('no rule is offered for a tool that runs any command, and no token is stored', async () => {
  const host = await hookedHost()
  const ada = await host.launch()
  const command = `curl -H "Authorization: Bearer ${ada.mcp.token}"`
  for (const tool of [using('PowerShell', { command: 'dir' }), using('Bash', { command })]) {
    const asking = ada.hook('PermissionRequest', tool)
    const { permission, rule } = await eventually(async () => (await host.operator.request('permissions.list', {}))[0])
    expect(rule).toBeUndefined()
    await host.operator.request('permissions.answer', { permission, verdict: 'allow' })
    await asking
  }
  await ada.run(command)
  await ada.endTurn(`I ran ${command}`)
  const stored = JSON.stringify([await host.operator.request('events.list', {}), await ada.view()])
  expect(stored).toContain('Bearer [token]')
  expect(stored).not.toContain(ada.mcp.token)
})

test('a large output of a tool is heard, and a hook with too many values is refused', async () => {
  const host = await hookedHost()
  const ada = await host.launch()
  await host.operator.request('messages.send', { to: [ada.name], text: 'Mind row 4' })
  expect(await ada.run('seq', { tool_response: Array(300_000).fill(0) })).toContain('past a limit')
  expect(await ada.run('cat', { tool_response: 'x'.repeat(30 << 20) })).toContain('Mind row 4')
})

test.each([
  [undefined, 1],
  ['status 1', 0],
])('a turn that begins during a waking command with the problem %s shows the text %i times', async (problem, times) => {
  const runProgram = async () => {
    waker.turnBegan()
    return problem
  }
  const waker = new Waker({ runProgram, paste: async () => false, note: () => {} })
  const shown = vi.fn()
  await waker.wake({ text: 'A message', shown }, { by: 'command', args: () => [] }, 'conversation-1')
  expect(shown).toHaveBeenCalledTimes(times)
})

test('in a worktree of several repositories, claims and unlanded edits are found in an inner one', async () => {
  const host = await hookedHost({ '.meta.yaml': 'projects:\n  web: { path: apps/web }\n', '.gitignore': '/apps\n' })
  makeRepo(path.join(host.repo.dir, 'apps/web'), { 'a.txt': rows(), 'b.txt': rows() })
  const [ada, bo] = await Promise.all([host.launch(), host.agent('bo')])
  await bo.start('Reorder the page', { claims: ['apps/web/a.txt'] })
  expect(await ada.hook('PreToolUse', ada.editing('apps/web/b.txt'))).toBe('')
  expect(await ada.hook('PreToolUse', ada.editing('apps/web/a.txt'))).toMatch(/"deny".*bo has claimed/)
  await ada.edit('apps/web/b.txt', 'mine\n')
  await host.restart()
  await host.operator.request('launches.continue', { launch: ada.launch })
  expect(await (await ada.started()).endTurn()).toContain('Your edits to 1 file have not landed')
})

test('long messages come one by one, since a program cuts a long reply', async () => {
  const host = await hookedHost()
  const [ada, bo] = await Promise.all([host.launch(), host.agent('bo')])
  for (const letter of 'abc') await bo.call('send_message', { to: ada.name, text: letter.repeat(4000) })
  for (const letter of 'abc') {
    const reply = await ada.run('ls')
    expect(reply).toContain(letter.repeat(4000))
    expect(reply.length).toBeLessThan(10_000)
  }
})

test('a prompt that waits at a dialog outlasts a restart, and still guards the land', async () => {
  const host = await hookedHost()
  const ada = await host.launch()
  await host.operator.request('terminals.submit', { launch: ada.launch, text: 'Sent before' })
  await ada.type('ask')
  await ada.reaches('waiting')
  const text = 'Do not land this'
  expect(await host.operator.request('terminals.submit', { launch: ada.launch, text })).toEqual({ waits: true })
  await host.restart()
  await host.operator.request('launches.continue', { launch: ada.launch })
  const reply = await (await ada.started()).hook('PreToolUse', using('mcp__swarmdeck__commit_and_land'))
  expect(reply).toMatch(/"deny".*Do not land this/)
  expect(reply).not.toContain('Sent before')
})

test('the tokens of agents that the user starts count once, across new and resumed conversations', async () => {
  const host = await hookedHost()
  const answers = async (agent: HookedAgent, session_id: string, id: string, total: number) => {
    const transcript_path = path.join(host.box.root, session_id)
    await agent.hook('UserPromptSubmit', { session_id, transcript_path })
    const message = { id, usage: { input_tokens: 10 } }
    fs.appendFileSync(transcript_path, `${JSON.stringify({ type: 'assistant', timestamp: new Date(), message })}\n`)
    const counted = async () => (await host.operator.request('usage.list', {})).total.input_tokens
    await eventually(async () => (await counted()) >= total)
    expect(await counted()).toBe(total)
  }
  const connected = async (name: string) => Object.assign(new HookedAgent(host, ''), { mcp: await host.agent(name) })
  const ada = await connected('ada')
  await answers(ada, 'first', 'a', 10)
  await answers(ada, 'cleared', 'b', 20)
  await answers(await connected('bo'), 'first', 'c', 30)
})

test('a message stays unread when the turn that ends is the last of its program', async () => {
  const host = await hookedHost()
  const ada = await host.agent('ada')
  await host.operator.request('messages.send', { to: ['ada'], text: 'Mind row 4' })
  for (const type of ['busy', 'idle'])
    await fetch(new URL('/hooks/opencode', host.info.mcp_url), {
      method: 'POST',
      headers: { authorization: `Bearer ${ada.token}`, 'content-type': 'application/json', connection: 'close' },
      body: JSON.stringify({ type: 'session.status', properties: { status: { type }, exits: true } }),
    })
  expect((await ada.call('who')).text).toContain('Mind row 4')
})
