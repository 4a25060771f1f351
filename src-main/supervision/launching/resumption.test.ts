import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { HookedAgent, hookedHost } from '../../testing/hooked-agent'
import { TestAgent } from '../../testing/host'
import { eventually } from '../../testing/sandbox'
import { Preparation } from './preparation'

test('after a restart it holds nobody up, and one click resumes it with its session, edits and claims', async () => {
  const host = await hookedHost()
  const [ada, bo] = await Promise.all([host.launch(), host.agent('bo')])
  const { session } = await ada.view()
  await ada.edit('src/a.txt', 'mine\n')
  await ada.mcp.call('task_update', { claims: ['docs'] })
  await host.restart()
  expect(await ada.view()).toMatchObject({ state: 'exited', need: 'resume', resumable: true })
  expect(await bo.land({ 'docs/c.txt': 'first\n' })).toMatchObject({ status: 'landed' })

  await host.operator.request('launches.continue', { launch: ada.launch, text: 'Finish it' })
  await ada.started()
  expect(ada.noted('args')).toEqual(expect.arrayContaining(['--resume=conversation-1', 'Finish it']))
  expect(await ada.view()).toMatchObject({ state: 'working', session })
  expect(fs.readFileSync(path.join(ada.dir, 'src/a.txt'), 'utf8')).toBe('mine\n')
  expect(await bo.land({ 'docs/c.txt': 'second\n' })).toMatchObject({ status: 'stopped' })
})

test('the text of a resume that a restart cuts off comes with the next resume', async () => {
  const host = await hookedHost()
  const ada = await host.launch()
  await host.restart()
  const make = vi.spyOn(Preparation.prototype, 'make')
  onTestFinished(() => make.mockRestore())
  make.mockImplementationOnce(({ signal }) => once(signal, 'abort').then(() => Promise.reject(signal.reason)))
  await host.operator.request('launches.continue', { launch: ada.launch, text: 'Finish it' })
  await eventually(() => make.mock.calls.length > 0)
  await host.restart()
  await host.operator.request('launches.continue', { launch: ada.launch })
  await ada.started()
  expect(ada.noted('args')).toContain('Finish it')
})

test('a launch that is given up has its edits saved, and cannot be resumed', async () => {
  const host = await hookedHost()
  const [ada, bo] = [await host.launch(), await host.launch({ task: 'Write the guide' })]
  const { session } = await ada.view()
  await ada.edit('src/a.txt', 'mine\n')
  await host.operator.request('launches.stop', { launches: [bo.launch] })
  await host.restart()
  const resumed = host.operator.request('launches.continue', { launch: bo.launch })
  await expect(resumed).rejects.toMatchObject({ code: 'not_resumable' })
  expect(fs.existsSync(ada.dir)).toBe(true)
  await host.operator.request('launches.dismiss', { launches: [ada.launch] })
  expect(fs.existsSync(ada.dir)).toBe(false)
  expect(host.repo.git('show', `refs/swarmdeck/saved/${session}:src/a.txt`)).toBe('mine')
})

test('an unattended launch is resumed at once, and after an API error on a click', async () => {
  const host = await hookedHost()
  const ada = await host.launch({ unattended: true, model: 'small' })
  await host.restart()
  await ada.started()
  expect(ada.noted('args')).toEqual(expect.arrayContaining(['--print', '--model=small', '--resume=conversation-1']))

  await ada.hook('StopFailure', { error: 'unknown', last_assistant_message: 'API Error: 500' })
  await ada.type('exit')
  const evidence = 'API Error: 500. Exited with status 0.'
  expect(await ada.reaches('exited')).toMatchObject({ need: 'api_error', resumable: true, evidence })
  await host.operator.request('launches.continue', { launch: ada.launch })
  expect((await (await ada.started()).view()).need).toBeUndefined()
})

test("an automation's run goes on after a restart, as the same run and with every tool", async () => {
  const host = await hookedHost({ 'swarmdeck.yaml': 'automations: true\n' })
  const fields = { launcher: 'claude', prompt: 'Tidy', interval: 10, intervalUnit: 'yearly' } as const
  const { automationId } = await host.operator.request('automations.create', fields)
  const { launch, run } = await host.operator.request('automations.run', { automationId })
  const ada = await new HookedAgent(host, launch).started()
  await host.restart()
  await ada.started()
  expect(fs.readFileSync(ada.noted('args')[4]!, 'utf8')).toContain('mcp__swarmdeck__meta_exec')
  await ada.type('exit')
  const runs = () => host.operator.request('automations.runs', { automationId })
  await eventually(async () => (await runs())[0]?.status !== 'running')
  expect(await runs()).toMatchObject([{ run, status: 'succeeded' }])
})

test('an unattended launch that the operator stops before its resume is not resumed by the next restart', async () => {
  const host = await hookedHost()
  const ada = await host.launch({ unattended: true })
  await host.operator.request('pause.set', { paused: true })
  await host.restart()
  expect((await ada.view()).state).toBe('queued')
  await host.operator.request('launches.stop', { launches: [ada.launch] })
  await host.restart()
  expect(await ada.view()).toMatchObject({ state: 'exited', need: 'resume' })
})

test('a restart while a request for permission is held lets the hook go, and a second click resumes nothing', async () => {
  const host = await hookedHost()
  const ada = await host.launch()
  const held = ada.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'make' } }).catch(() => '')
  await ada.reaches('waiting')
  await host.restart()
  expect(await held).toBe('')
  expect(await host.operator.request('permissions.list', {})).toEqual([])
  const click = () => host.operator.request('launches.continue', { launch: ada.launch })
  await Promise.allSettled([click(), click()])
  await ada.started()
  expect(ada.noted('tokens')).toHaveLength(2)
})

test("a launch in the operator's own terminal is resumed in a terminal of the host", async () => {
  const host = await hookedHost()
  const { launch } = await host.operator.request('launches.begin', { launcher: 'claude', task: 'Change row 3' })
  let token: string | undefined
  await host.operator.subscribe('launch.program', { launch }, ({ program }) => (token ??= program?.env.SWARMDECK_TOKEN))
  const ada = new HookedAgent(host, launch)
  ada.mcp = new TestAgent('claude-1', await eventually(() => token))
  await ada.mcp.connect(host.info.mcp_url)
  await ada.hook('UserPromptSubmit')
  await host.restart()
  expect(await ada.view()).toMatchObject({ state: 'exited', need: 'resume' })
  await host.operator.request('launches.continue', { launch })
  await ada.started()
  expect(ada.noted('args')).toContain('--resume=conversation-1')
})

test('when a program cannot resume its conversation, a new one goes on with the edits and the message', async () => {
  const host = await hookedHost()
  const ada = await host.launch({ task_key: 'T-1' })
  const show = () => host.operator.request('tasks.show', { task: 'T-1' })
  await ada.edit('draft.txt', 'half\n')
  await host.restart()

  await host.operator.request('tasks.continue', { task: 'T-1', message: 'Finish it' })
  await eventually(() => ada.noted('tokens')[1])
  await ada.type('fail')
  const { launch } = await eventually(async () => (await show()).launches[1])
  const next = await new HookedAgent(host, launch).started()
  expect(next.noted('args')).not.toContain('--resume=conversation-1')
  expect(next.noted('args').at(-1)).toBe('Finish it')
  expect(fs.readFileSync(path.join(next.dir, 'draft.txt'), 'utf8')).toBe('half\n')
})
