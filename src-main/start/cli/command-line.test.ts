import fs from 'node:fs'
import path from 'node:path'
import { Command } from 'commander'
import { describe, expect, onTestFinished, test } from 'vitest'
import { isRunning } from '../../base/process/process-list'
import { VERSION } from '../../host/installation'
import { startSwarmdeck, swarmdeck } from '../../testing/command-line'
import { TestAgent, testHost } from '../../testing/host'
import { eventually, sandbox } from '../../testing/sandbox'
import { findOrStartHost } from '../attach'
import { COMMANDS } from './program'

function shop(files = {}) {
  const box = sandbox()
  const repo = box.repo('My Projects (old)/shop', { 'src/a.txt': 'a\n', ...files })
  return { box, repo, cwd: repo.dir }
}

/** Serves in a process of its own, where an agent runs a command that ignores SIGTERM. */
async function servingStubborn() {
  const { box, cwd } = shop()
  const host = startSwarmdeck(['serve', '--json'], { cwd })
  const { mcp_url } = await host.firstLine()
  const [{ token }] = (await swarmdeck(['agent', 'add', 'ada', '--json'], { cwd })).json
  const ada = new TestAgent('ada', token)
  await ada.connect(mcp_url)
  onTestFinished(() => ada.client.close())
  const file = path.join(box.root, 'pid')
  const script = `trap '' TERM; echo $$ > "$0.tmp"; mv "$0.tmp" "$0"; exec sleep 60`
  const answer = ada.try('meta_exec', { command: ['sh', '-c', script, file] }).catch(() => undefined)
  await eventually(() => fs.existsSync(file))
  return { cwd, host, answer, pid: Number(fs.readFileSync(file, 'utf8')) }
}

function isGone(pid: number) {
  const stat = `/proc/${pid}/stat`
  return !isRunning(pid) || (fs.existsSync(stat) && fs.readFileSync(stat, 'utf8').includes(') Z '))
}

test('--version and --help need no workspace', async () => {
  const { root: cwd } = sandbox()
  expect(await swarmdeck(['--version'], { cwd })).toMatchObject({ code: 0, stdout: `${VERSION}\n` })
  expect(await swarmdeck(['--help'], { cwd })).toMatchObject({ code: 0, stdout: expect.stringContaining('Examples:') })
})

test('help names a command', async () => {
  expect(await swarmdeck(['help', 'land'], shop())).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--reason'),
  })
})

test.each([
  [['clals'], 'clals'],
  [['calls', '--wrong'], '--wrong'],
  [['agent', 'add'], 'name'],
  [['agent', 'add', 'ada', '--toolsets', 'swarm,git'], 'history'],
  [['serve', '--port', '70000'], '65535'],
  [['land', 'cs_1'], '--force'],
  [['replay', 'call_1', '--arguments', '[1]'], 'JSON object'],
])('%j is wrong usage', async (args, word) => {
  expect(await swarmdeck(args, shop())).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(word) })
})

describe('with no host running', () => {
  test('commands work from any folder of the workspace, and leave no host behind', async () => {
    const { cwd, box } = shop({ 'swarmdeck.yaml': 'force: operator\n' })
    const added = await swarmdeck(['agent', 'add', 'ada', '--toolsets', 'swarm', '--json'], {
      cwd: path.join(cwd, 'src'),
    })
    expect(added.json).toEqual([{ name: 'ada', token: expect.any(String) }])
    expect((await swarmdeck(['trust'], { cwd })).stdout).toContain('  force: operator')
    const listed = await swarmdeck(['--workspace', cwd, 'agent', 'list', '--json'], { cwd: box.root })
    expect(listed.json).toMatchObject([{ name: 'ada', toolsets: ['swarm'] }])
    expect(await swarmdeck(['stop', '--json'], { cwd })).toMatchObject({
      code: 1,
      json: { error: { code: 'no_host' } },
    })
  })

  test('a folder that is no workspace is refused, and gets no state', async () => {
    const { home: cwd } = sandbox()
    expect(await swarmdeck(['calls'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--workspace'),
    })
    expect(fs.existsSync(process.env.SWARMDECK_HOME!)).toBe(false)
  })

  test('clients that start one at the same moment share it', async () => {
    const { cwd } = shop()
    const clients = await Promise.all([findOrStartHost(cwd), findOrStartHost(cwd), findOrStartHost(cwd)])
    const infos = await Promise.all(clients.map((client) => client.request('host.info', {})))
    expect((await swarmdeck(['stop'], { cwd })).code).toBe(0)
    expect(new Set(infos.map((info) => info.pid)).size).toBe(1)
  })

  test.runIf(process.platform === 'linux')(
    'with no display, the workbench is served and a second start says where',
    async () => {
      const { cwd } = shop()
      const first = startSwarmdeck(['--json'], { cwd })
      const { ui_url, pid } = await first.firstLine()
      expect(first.output.stderr).toContain('no display')
      expect(await (await fetch(ui_url)).text()).toContain('<script')
      expect(await swarmdeck(['--json'], { cwd })).toMatchObject({ code: 0, json: { pid } })
      expect(await swarmdeck(['serve'], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining(`${pid}`) })
    },
  )
})

describe('ending a host', () => {
  test.each(['SIGTERM', 'SIGINT', 'SIGHUP'] as const)(
    '%s cancels every call, tells its agent, and leaves no process',
    async (signal) => {
      const { host, answer, pid } = await servingStubborn()
      host.child.kill(signal)
      expect(await host.ended).toBe(0)
      expect(isGone(pid)).toBe(true)
      expect(await answer).toMatchObject({ error: { code: 'cancelled' } })
    },
  )

  test('a second signal exits at once, and the next host ends what was left', async () => {
    const { cwd, host, pid } = await servingStubborn()
    // Two of one kind could merge, and a wait between them could outlast the shutdown.
    // They may arrive in either order, and under npm a SIGINT that comes second is taken for an echo.
    host.child.kill('SIGHUP')
    host.child.kill('SIGTERM')
    expect(await host.ended).toBe(1)
    expect((await swarmdeck(['calls', '--json'], { cwd })).json).toMatchObject([
      { tool: 'meta_exec', status: 'interrupted' },
    ])
    expect(isGone(pid)).toBe(true)
  })
})

test('operator commands refuse to run under a tool', async () => {
  const host = await testHost({ files: { 'swarmdeck.yaml': 'force: agent\n' }, trust: false })
  const ada = await host.agent('ada')
  const cli = [host.info.relay.command, host.info.relay.args[0]]
  for (const args of [['trust'], ['agent', 'add', 'bo'], ['link'], ['stop'], ['serve', '--trust'], ['backup'], []]) {
    const { results } = await ada.try('meta_exec', { command: [...cli, ...args] })
    expect(results).toMatchObject([{ exit_code: 1, stderr: expect.stringContaining('is for the operator') }])
  }
  expect(host.core.settings.awaitsTrust()).toBe(true)
})

test('nothing that an agent writes can act on the terminal, or pass for a line of ours', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const words = 'Fix \u001b]0;title\u0007\u001b[2J\u009b31m\u202e\rit'
  await ada.start(words, { task_key: words })
  await ada.try(`${words}\nforged`).catch(() => {})
  host.core.agents.describe(host.core.agents.get('ada'), `${words}\nforged`)
  const bo = await host.agent('bo')
  await bo.start(words, { task_key: words })
  await bo.land({ 'Fix\u202e.txt': words }, { message: words })
  await ada.call('meta_exec', { command: ['echo', words] })
  const [{ id: call }] = (await swarmdeck(['calls', 'tool:meta_exec', '--json'], { cwd: host.root })).json
  const lists = [['calls'], ['sessions'], ['agent', 'list'], ['sessions', '--json'], ['changesets']]
  for (const args of [...lists, ['replay', call, '--yes']]) {
    const { stdout, stderr } = await swarmdeck(args, { cwd: host.root })
    expect(stdout, args[0]).toContain('Fix')
    expect(stdout + stderr, args[0]).not.toMatch(/[\u001b\u0007\u009b\u202e\r]|^forged/m)
  }
})

test("calls leaves out the operator's own commands unless asked, and a replay that writes needs --yes", async () => {
  const host = await testHost()
  const cwd = host.root
  await (await host.agent('ada')).call('meta_exec', { command: ['echo', 'once'] })
  const { json: calls } = await swarmdeck(['calls', '--json'], { cwd })
  expect(calls).toMatchObject([{ agent: 'ada', tool: 'meta_exec', status: 'ok' }])
  expect((await swarmdeck(['calls', 'agent:operator', '--json'], { cwd })).json).toMatchObject([{ tool: 'agents.add' }])
  expect(await swarmdeck(['replay', calls[0].id], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  })
  expect(await swarmdeck(['replay', calls[0].id, '--yes'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('once'),
  })
})

test('stopped changesets are forced or discarded, also with no host running', async () => {
  const host = await testHost()
  const cwd = host.root
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  await ada.start('Round invoice totals')
  await bo.start('Rename the logger')
  await cy.start('Speed up search', { claims: ['src'] })
  const forced = (await ada.land({ 'src/a.txt': 'by ada\n' })).changeset
  const discarded = (await bo.land({ 'src/b.txt': 'by bo\n' })).changeset
  expect(await swarmdeck(['discard', discarded, '--json'], { cwd })).toMatchObject({
    code: 0,
    json: { status: 'discarded' },
  })
  await host.stop()
  expect(await swarmdeck(['land', forced, '--force'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('landed on'),
  })
  expect(host.repo.read('src/a.txt')).toBe('by ada\n')
  expect(await swarmdeck(['land', discarded, '--force', '--json'], { cwd })).toMatchObject({
    code: 1,
    json: { landed: false },
  })
  expect((await swarmdeck(['changesets', '--json'], { cwd })).json).toMatchObject([
    { status: 'discarded' },
    { status: 'landed' },
  ])
})

test('a build leaves the command executable, for a clone that npm has linked', () => {
  const built = new URL('../../../out/main/cli.js', import.meta.url)
  expect(() => fs.accessSync(built, fs.constants.X_OK)).not.toThrow()
})

test('the manual lists every command', () => {
  const manual = fs.readFileSync(new URL('../../../docs/command-line.md', import.meta.url), 'utf8')
  const program = new Command()
  for (const add of COMMANDS) add(program)
  const names = program.commands.map((command) => command.name())
  expect(names).toContain('demo')
  expect(names.filter((name) => !new RegExp(`^\\|[^|]*\`${name}\\b`, 'm').test(manual))).toEqual([])
})
