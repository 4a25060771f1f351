import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { isRunning } from '../base/process/process-list'
import { startSwarmdeck, swarmdeck } from '../testing/command-line'
import { type TestHost, testHost } from '../testing/host'
import { eventually, sandbox, writeFiles } from '../testing/sandbox'
import { leftBy, SCRIPTED_SETTINGS } from '../testing/scripted-launcher'
import { startInWorktree } from '../testing/worktree'

const clientInfo = { name: 'editor', version: '1' }
const _meta = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': clientInfo,
  'io.modelcontextprotocol/clientCapabilities': {},
}

/** A client with a real `swarmdeck mcp` process. */
async function client(cwd: string, { agent = '', stateless = false } = {}) {
  const { child, output, ended } = startSwarmdeck(['mcp', ...(agent ? ['--agent', agent] : [])], { cwd })
  let lastId = 0
  const send = (method: string, params: object) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params })}\n`)
    return lastId
  }
  const ask = async (method: string, params: object) => {
    const id = send(method, params)
    const heard = () =>
      output.stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    return (await eventually(() => heard().find((message) => message.id === id))).result
  }
  if (!stateless) await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo })
  return {
    pid: child.pid!,
    send,
    call: async (name: string, args: object = {}) =>
      (await ask('tools/call', { name, arguments: args, ...(stateless && { _meta }) })).structuredContent,
    close: () => (child.stdin.end(), ended),
    kill: () => (child.kill('SIGKILL'), ended),
  }
}

const stateOf = async (host: TestHost, session: string) =>
  (await host.operator.request('sessions.get', { session })).state
const ends = (host: TestHost, session: string) => eventually(async () => (await stateOf(host, session)) === 'ended')

/** The session has ended with its edit saved, and neither it nor its restored successor stops a land. */
async function expectFreed(host: TestHost, session: string) {
  await ends(host, session)
  const saved = `refs/swarmdeck/saved/${session}`
  await eventually(() => host.repo.git('for-each-ref', saved))
  expect(host.repo.git('show', `${saved}:src/a.txt`)).toBe('draft')
  const [bo, cy] = await host.agents('bo', 'cy')
  expect((await bo.land({ 'src/b.txt': 'bo\n' })).status).toBe('landed')
  const { worktree } = await host.operator.request('sessions.restore', { session })
  expect(fs.readFileSync(path.join(worktree!, 'src/a.txt'), 'utf8')).toBe('draft\n')
  await host.restart()
  expect((await cy.land({ 'src/a.txt': 'cy\n' })).status).toBe('landed')
  expect(fs.existsSync(worktree!)).toBe(true)
}

test("a revoked agent's claims and edits stop nobody, and its edits are kept", async () => {
  const host = await testHost()
  const tree = await startInWorktree(await host.agent('ada'), 'Round', { claims: ['src'] })
  tree.write({ 'src/a.txt': 'draft\n' })
  await host.operator.request('agents.revoke', { name: 'ada' })
  await ends(host, tree.session)
  const [bo, cy] = await host.agents('bo', 'cy')
  expect((await bo.land({ 'src/b.txt': 'bo\n' })).status).toBe('landed')
  const { worktree } = await host.operator.request('sessions.restore', { session: tree.session })
  expect(fs.readFileSync(path.join(worktree!, 'src/a.txt'), 'utf8')).toBe('draft\n')
  expect((await cy.land({ 'src/a.txt': 'cy\n' })).status).toBe('landed')
})

test.each([
  ['close', {}],
  ['kill', { stateless: true }],
] as const)('a stdio client holds nothing up after a %s (%j)', async (how, options) => {
  const host = await testHost()
  const relay = await client(host.root, options)
  const { session, worktree } = await relay.call('task_start', { task: 'Round', claims: ['src'], worktree: true })
  writeFiles(worktree, { 'src/a.txt': 'draft\n' })
  await relay[how]()
  await expectFreed(host, session)
})

test('the changeset of a client that has gone still lands by itself', async () => {
  const host = await testHost()
  await host.operator.request('pause.set', { paused: true })
  const relay = await client(host.root)
  const { session, worktree } = await relay.call('task_start', { task: 'Round', worktree: true })
  writeFiles(worktree, { 'src/a.txt': 'accepted\n' })
  expect((await relay.call('commit_and_land')).status).toBe('waiting')
  await relay.kill()
  await ends(host, session)
  await host.restart()
  await host.operator.request('pause.set', { paused: false })
  await eventually(() => host.repo.git('show', 'main:src/a.txt') === 'accepted')
})

test('a relay that closes frees only its own sessions, and a restart of the host ends none', async () => {
  const host = await testHost()
  const overHttp = (await (await host.agent('ada')).start('Write the changelog')).session
  const [first, second] = await Promise.all([client(host.root, { agent: 'ada' }), client(host.root, { agent: 'ada' })])
  const ofFirst = (await first.call('task_start', { task: 'Round' })).session
  const ofSecond = (await second.call('task_start', { task: 'Rename' })).session
  const states = () => Promise.all([overHttp, ofFirst, ofSecond].map((session) => stateOf(host, session)))
  await host.restart()
  await first.close()
  expect(await states()).toEqual(['active', 'idle', 'active'])

  await host.stop()
  await second.kill()
  await host.start()
  expect(await states()).toEqual(['active', 'idle', 'idle'])
})

test.each([
  ['close', { stateless: true }],
  ['kill', {}],
] as const)("a named agent's session stops nobody after a %s, and goes on in its next relay", async (how, options) => {
  const host = await testHost()
  const [bo, cy] = await host.agents('bo', 'cy', 'ada')
  const next = () => client(host.root, { agent: 'ada', ...options })
  const first = await next()
  const { session, worktree } = await first.call('task_start', { task: 'Round', claims: ['src'], worktree: true })
  const leaves = async (relay: typeof first) => {
    await relay[how]()
    await eventually(async () => (await stateOf(host, session)) === 'idle')
  }
  await leaves(first)
  writeFiles(worktree, { 'src/a.txt': 'draft\n' })
  expect((await bo.land({ 'src/b.txt': 'bo\n' })).status).toBe('landed')
  expect((await host.operator.request('sessions.restore', { session })).worktree).toBe(worktree)
  await host.restart()

  const second = await next()
  await second.call('who')
  expect((await bo.land({ 'src/d.txt': 'bo\n' })).stopped_by).toMatchObject([{ agent: 'ada' }])
  await leaves(second)
  expect((await cy.land({ 'src/c.txt': 'cy\n' })).status).toBe('landed')

  const third = await next()
  expect(await third.call('commit_and_land', { force: true })).toMatchObject({ status: 'landed' })
  expect(host.repo.show('src/a.txt')).toBe('draft\n')
  const other = await third.call('task_start', { task: 'Rename the logger' })
  expect((await third.call('task_update', { paths: ['docs'] })).session).toBe(other.session)
  await leaves(third)
  await host.operator.request('agents.revoke', { name: 'ada' })
  await ends(host, session)
})

test('the calls of a relay that was killed are cancelled', async () => {
  const host = await testHost()
  const relay = await client(host.root)
  const command = [process.execPath, '-e', 'setTimeout(() => {}, 100_000)']
  relay.send('tools/call', { name: 'meta_exec', arguments: { command } })
  const [call] = await eventually(
    () => host.core.calls.liveOf('editor-1').size > 0 && host.core.calls.liveOf('editor-1'),
  )
  await relay.kill()
  await call.ended
  expect(call.row.status).toBe('cancelled')
})

test('a launch that a crash of the host ended holds nothing up, and keeps its edits', async () => {
  const host = await testHost({ files: { 'swarmdeck.yaml': SCRIPTED_SETTINGS } })
  await host.operator.request('pause.set', { paused: true })
  await host.operator.request('launches.add', { requests: [{ launcher: 'script', task: 'edit hang' }] })
  await host.stop()
  const doomed = startSwarmdeck(['serve', '--json'], { cwd: host.root })
  await doomed.firstLine()
  await swarmdeck(['resume'], { cwd: host.root })
  await eventually(() => leftBy('script-1', 'pids'))
  doomed.child.kill('SIGKILL')
  await doomed.ended
  await host.start()
  const [old] = await host.operator.request('sessions.list', { agent: 'script-1' })
  expect(old!.state).toBe('ended')
  const { worktree } = await host.operator.request('sessions.restore', { session: old!.session })
  expect(fs.readFileSync(path.join(worktree!, 'draft.txt'), 'utf8')).toBe('half done\n')
  expect((await (await host.agent('bo')).land({ 'draft.txt': 'bo\n' })).status).toBe('landed')
})

test.runIf(process.platform !== 'win32')("the host that a relay starts is out of its client's reach", async () => {
  const { dir } = sandbox().repo('shop', { 'a.txt': 'x\n' })
  const relay = await client(dir)
  onTestFinished(() => swarmdeck(['stop'], { cwd: dir }).then(() => {}))
  const { pid } = (await swarmdeck(['link', '--json'], { cwd: dir })).json
  const field = (name: string, of: number) => Number(execFileSync('ps', ['-o', `${name}=`, '-p', `${of}`]))
  const ancestors = []
  for (let parent = field('ppid', pid); parent > 1; parent = field('ppid', parent)) ancestors.push(parent)
  expect(ancestors).not.toContain(relay.pid)
  expect(field('pgid', pid)).toBe(pid)
  await relay.kill()
  expect(isRunning(pid)).toBe(true)
})
