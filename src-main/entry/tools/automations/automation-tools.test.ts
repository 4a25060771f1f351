import { expect, test } from 'vitest'
import { z } from 'zod'
import { testHost } from '../../../testing/host'
import { leftBy, SCRIPTED_SETTINGS } from '../../../testing/scripted-launcher'

const YEARLY = { launcher: 'script', cronExpr: '0 3 1 1 *' }
const ours = (names: string[]) => names.filter((name) => name.startsWith('automation'))

async function world(files: Record<string, string | Buffer> = { 'swarmdeck.yaml': SCRIPTED_SETTINGS }) {
  const host = await testHost({ files })
  const ada = await host.agent('ada')
  const rpc = (method: string, params = {}) => ada.client.request({ method, params }, z.any())
  const tools = async () => ours((await ada.client.listTools()).tools.map(({ name }) => name))
  return { host, ada, rpc, tools }
}

test('automations are hidden until the trusted settings turn them on', async () => {
  const { host, rpc, tools } = await world({})
  host.repo.write({ 'swarmdeck.yaml': SCRIPTED_SETTINGS })
  expect(await tools()).toEqual([])
  await expect(rpc('automation/list')).rejects.toThrow()
  await host.operator.request('settings.trust', {})
  expect(await tools()).toEqual(['automation_create', 'automation_update', 'automation_list', 'automation_delete'])
})

test('the methods manage automations, which outlast a restart', async () => {
  const { host, ada, rpc } = await world()
  const { automationId } = (await rpc('automation/create', { ...YEARLY, prompt: 'Tidy', targetTaskId: 'T-1' }))
    .automation
  expect((await ada.try('automation_create', { ...YEARLY, prompt: 'Tidy', launcher: 'rm' })).error.code).toBe(
    'unknown_launcher',
  )
  await host.restart()
  expect(await rpc('automation/checkTaskBinding', { targetTaskId: 'T-1' })).toMatchObject({ bound: true })
  expect(await rpc('automation/pause', { automationId, workspace: host.box.home })).toMatchObject({ paused: false })
  expect(await rpc('automation/pause', { automationId, workspace: host.root })).toMatchObject({ paused: true })
  await rpc('automation/update', { automationId, title: 'Renamed' })
  expect((await rpc('automation/list')).automations).toMatchObject([{ title: 'Renamed', lifecycleStatus: 'paused' }])
  expect(await rpc('automation/delete', { automationId })).toMatchObject({ deleted: true })
  expect(await rpc('automation/checkTaskBinding', { targetTaskId: 'T-1' })).toMatchObject({ bound: false })
})

test('a run has one tool of the toolset, and its pause outlasts its failure', async () => {
  const { host, ada } = await world()
  const fields = { launcher: 'script', relativeDelayMinutes: 600, prompt: 'edit note pause fail', targetTaskId: 'T-1' }
  const { automationId } = (await ada.call('automation_create', fields)).automation
  const run = await host.operator.request('automations.run', { automationId, wait: true })
  expect(run).toMatchObject({ status: 'failed', exit_code: 3, output: 'Working on edit note pause fail' })
  expect(ours(leftBy(automationId, 'note').tools)).toEqual(['automation_pause_self'])
  expect((await ada.call('automation_list')).automations).toMatchObject([{ lifecycleStatus: 'paused', runCount: 1 }])
  const sessions = await host.operator.request('sessions.list', { agent: automationId })
  expect(sessions).toMatchObject([{ task_key: 'T-1', state: 'ended' }])
  expect(host.repo.git('show', `refs/swarmdeck/saved/${sessions[0]!.session}:draft.txt`)).toBe('half done')
  await host.operator.request('sessions.restore', { session: sessions[0]!.session })
  expect((await ada.land({ 'draft.txt': 'ada\n' })).status).toBe('landed')
})

test('a server of .mcp.json is trusted by the operator alone, and only as it was', async () => {
  const config = (docs: object) => ({ '.mcp.json': JSON.stringify({ mcpServers: { docs, other: { url: 'x' } } }) })
  const host = await testHost({ files: config({ command: 'a', args: ['b'] }) })
  const reader = await host.agent('reader', ['history'])
  const accepted = async (server = 'docs') =>
    (await reader.client.request({ method: 'workspace/mcp/trust', params: { server } }, z.any())).accepted
  expect([await accepted(), await accepted(), await accepted('constructor')]).toEqual([false, false, false])
  const { hash } = await host.operator.request('mcp_servers.trust', { server: 'docs' })
  await host.restart()
  host.repo.write({
    '.mcp.json': Buffer.from(`\ufeff// Ours\r\n${config({ args: ['b'], command: 'a' })['.mcp.json']}`, 'utf16le'),
  })
  expect([await accepted(), await accepted('other')]).toEqual([true, false])

  host.repo.write(config({ command: 'a', args: ['b'], env: { X: '1' } }))
  expect(await accepted()).toBe(false)
  await expect(host.operator.request('mcp_servers.trust', { server: 'docs', hash })).rejects.toThrow(/has changed/)
  host.repo.write({ '.mcp.json': '{' })
  expect(await accepted()).toBe(false)
  await expect(host.operator.request('mcp_servers.list', {})).rejects.toThrow(/\.mcp\.json cannot be read/)
})

test('a run by hand during a pause is refused if its caller has not seen the pause, and else says so', async () => {
  const { operator } = (await world()).host
  const { automationId } = await operator.request('automations.create', { ...YEARLY, prompt: 'Tidy' })
  await operator.request('pause.set', { paused: true })
  await expect(operator.request('automations.run', { automationId, unless_paused: true })).rejects.toThrow('is paused')
  expect(await operator.request('automations.runs', { automationId })).toEqual([])
  expect(await operator.request('automations.run', { automationId, wait: true })).toMatchObject({
    status: 'succeeded',
    during_pause: true,
  })
})
