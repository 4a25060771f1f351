import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { listProcesses } from '../../base/process/process-list'
import { testHost } from '../../testing/host'
import { eventually } from '../../testing/sandbox'
import { leftBy, SCRIPTED_SETTINGS } from '../../testing/scripted-launcher'

const alive = async (pids: number[]) => (await listProcesses()).filter(({ pid }) => pids.includes(pid))

async function world(files: Record<string, string> = {}) {
  const host = await testHost({ files: { 'swarmdeck.yaml': SCRIPTED_SETTINGS, ...files } })
  const list = async () => (await host.operator.request('launches.list', {})).launches
  return {
    host,
    states: async () => (await list()).map(({ state }) => state),
    start: async (...tasks: string[]) => {
      const requests = tasks.map((task) => ({ launcher: 'script', task }))
      return (await host.operator.request('launches.add', { requests })).map(({ launch }) => launch)
    },
    reaches: (id: string | undefined, state: string) =>
      eventually(async () => (await list()).find((one) => one.launch === id && one.state === state)),
    screen: (launch: string) =>
      new Promise((resolve) => host.operator.subscribe('terminal', { launch }, ({ data }) => resolve(data))),
  }
}

test('a launch is an agent in a worktree, with the task as one argument and only the trusted servers', async () => {
  const mcpServers = { docs: { command: 'docs-server' }, other: { command: 'other-server' } }
  const { host, start, reaches } = await world({ '.mcp.json': JSON.stringify({ mcpServers }) })
  await host.operator.request('mcp_servers.trust', { server: 'docs' })
  const task = 'note "$HOME" `id` $& {mcp_config}\nA second line'
  const [id] = await start(task)
  expect(await reaches(id, 'exited')).toMatchObject({ agent: 'script-1', outcome: 'succeeded', exit_code: 0 })

  const { args, cwd, env, config } = leftBy('script-1', 'note')
  expect(args).toEqual([task])
  expect(cwd.startsWith(host.root)).toBe(false)
  expect(Object.keys(config)).toEqual(['docs', 'swarmdeck'])
  expect(fs.existsSync(path.dirname(env.SWARMDECK_MCP_CONFIG))).toBe(false)
  expect(host.core.agents.authenticate(env.SWARMDECK_TOKEN)).toBeUndefined()
})

test('an agent that asks is waiting; answered, it lands its own file alone, and its screen outlasts the host', async () => {
  const { host, start, reaches, screen } = await world()
  const [launch] = await start('ask land')
  expect((await reaches(launch, 'waiting')).evidence).toBe('Asks “What shall the greeting say?”')
  await host.operator.request('terminals.type', { launch: launch!, keys: 'hello\r' })
  await reaches(launch, 'exited')
  expect(host.repo.git('show', '--name-only', '--format=%an')).toBe('script-1\n\ngreeting.txt')
  await host.restart()
  expect(await screen(launch!)).toContain('landed')
})

test('stopping an agent ends its whole tree, and keeps its work', async () => {
  const { host, start, reaches } = await world()
  const [id] = await start('edit hang')
  const pids: number[] = await eventually(() => leftBy('script-1', 'pids'))
  await host.operator.request('agents.stop', { name: 'script-1' })
  expect(await alive(pids)).toEqual([])
  const { outcome, session } = await reaches(id, 'exited')
  expect(outcome).toBe('stopped')
  const { worktree } = await host.operator.request('sessions.restore', { session: session! })
  expect(fs.readFileSync(path.join(worktree!, 'draft.txt'), 'utf8')).toBe('half done\n')
})

test('the queue moves when a program exits or its session ends, and outlasts a restart', async () => {
  const { host, start, reaches, states } = await world()
  await host.operator.request('launches.limit', { at_once: 1 })
  const ids = await start('fail', 'end hang', 'hang', 'never', 'last')
  await eventually(() => leftBy('script-3', 'pids'))
  await host.operator.request('launches.stop', { launches: [ids[3]!] })
  // A program that prints nothing turns idle with time.
  const running = expect.stringMatching(/working|idle/)
  expect(await states()).toEqual(['exited', running, running, 'exited', 'queued'])
  expect(await reaches(ids[0], 'exited')).toMatchObject({ outcome: 'failed', exit_code: 3 })

  await host.restart()
  expect(await alive(leftBy('script-3', 'pids'))).toEqual([])
  expect((await reaches(ids[4], 'exited')).outcome).toBe('succeeded')
})

test("Cursor's set-up stays within its limit of tools, with automations on", async () => {
  const { host } = await world()
  const { config } = (await host.operator.request('clients.list', {})).find(({ client }) => client === 'cursor')!
  const agent = await host.agent('cursor', JSON.parse(config).mcpServers.swarmdeck.args.at(-1).split(','))
  expect((await agent.client.listTools()).tools.length).toBeLessThanOrEqual(40)
})

test('a pause holds the queue', async () => {
  const { host, start, reaches, states } = await world()
  await host.operator.request('pause.set', { paused: true })
  const [id] = await start('nothing')
  expect(await states()).toEqual(['queued'])
  await host.operator.request('pause.set', { paused: false })
  await reaches(id, 'exited')
})

test('a list with one launch that cannot start is refused whole', async () => {
  const { host, states } = await world({
    'swarmdeck.yaml': `${SCRIPTED_SETTINGS}  gone: { command: [./no-such-agent] }`,
  })
  const add = (bad: object) =>
    host.operator.request('launches.add', {
      requests: [{}, bad].map((more) => ({ launcher: 'script', task: 'nothing', ...more })),
    })
  await expect(add({ launcher: 'gone' })).rejects.toMatchObject({ code: 'program_not_found' })
  await expect(add({ launcher: 'constructor' })).rejects.toMatchObject({ code: 'unknown_launcher' })
  await expect(add({ projects: ['nope'] })).rejects.toMatchObject({ code: 'unknown_project' })
  expect(await states()).toEqual([])
})

test('a needless task_start goes on with the session and the task of the launch', async () => {
  const { host, start, reaches } = await world()
  const [id] = await start('edit begin land')
  const { session, outcome } = await reaches(id, 'exited')
  expect(outcome).toBe('succeeded')
  expect(leftBy('script-1', 'note')).toMatchObject({ session, resumed: true })
  expect(await host.operator.request('sessions.list', {})).toMatchObject([{ session, task: 'edit begin land' }])
  expect(host.repo.show('draft.txt')).toBe('half done\n')
})
