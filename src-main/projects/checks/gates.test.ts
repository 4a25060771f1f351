import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { DATABASE_FILE } from '../../base/workspace/state-folder'
import { checkSettings, counted, HELD, letChecksGo, NOT_BROKEN } from '../../testing/checks'
import { type TestHost, testHost } from '../../testing/host'
import { manyRepos } from '../../testing/many-repos'
import { rows } from '../../testing/sandbox'
import { parseSettings } from '../../base/workspace/settings-file'

async function runningGate({ operator }: TestHost) {
  await expect.poll(() => counted()).toBeGreaterThan(0)
  const [run] = (await operator.request('checks.runs', {})).running
  const [waiting] = await operator.request('changesets.list', { statuses: ['waiting'] })
  return { call: run!.call, changeset: waiting!.changeset }
}

test('32 good changesets and a bad one cost at most 12 runs', async () => {
  const host = await testHost({ files: checkSettings(NOT_BROKEN) })
  const agents = await host.agents(...Array.from({ length: 33 }, (_, index) => `w${index}`))
  // Held until all have arrived: on a busy machine they would trickle in, each into a run of its own.
  await host.operator.request('pause.set', { paused: true })
  const sent = await Promise.all(agents.map((one, at) => one.land({ [`src/w${at}`]: at === 20 ? 'BROKEN\n' : 'ok\n' })))
  await host.operator.request('pause.set', { paused: false })
  await expect.poll(() => host.operator.request('changesets.list', { statuses: ['waiting'] })).toEqual([])
  const results = await Promise.all(
    agents.map((one, at) => one.try('changeset_status', { changeset: sent[at]!.changeset })),
  )
  expect(results.map(({ status }) => status)).toEqual(agents.map((_, at) => (at === 20 ? 'failed_checks' : 'landed')))
  expect(results[20]!.checks).toMatchObject([{ name: 'test', output: 'src/w20:BROKEN\nIt ended with exit status 1.' }])
  expect(counted()).toBeLessThanOrEqual(12)
})

test('a failure in the middle of a flood reaches the agent', async () => {
  const flood = 'seq 300000; echo FAIL the totals; echo expected 3; seq 300000; exit 1'
  const host = await testHost({ files: checkSettings(flood) })
  const { checks } = await (await host.agent('ada')).land({ new: '1\n' })
  expect(checks[0].output).toMatch(/^FAIL the totals\nexpected 3\n.*\n300000\nIt ended with exit status 1.$/s)
})

test('a result is remembered, until the operator asks for another run', async () => {
  const host = await testHost({ files: checkSettings('test -e "$HOME/go"') })
  const ada = await host.agent('ada')
  const { changeset } = await ada.land({ new: '1\n' })
  await host.restart()
  letChecksGo()
  expect((await ada.try('commit_and_land', { changeset, force: true })).status).toBe('failed_checks')
  expect(counted()).toBe(1)
  expect((await host.operator.request('changesets.recheck', { changeset })).status).toBe('landed')
})

test.each([
  ['command: [no-such-program]', 'The program "no-such-program" was not found.'],
  ['command: [sleep, "60"], timeout_s: 0.1', 'It timed out after 0.1 s.'],
  ['command: ["true"] }]\nworktree: { setup: [sh, -c, "echo offline; exit 3"] } #', 'set-up command failed.\noffline'],
])('a gate with %s fails with the cause', async (check, cause) => {
  const host = await testHost({ files: { 'swarmdeck.yaml': `checks: [{ name: test, gate: true, ${check} }]\n` } })
  const result = await (await host.agent('ada')).land({ new: '1\n' })
  expect(result).toMatchObject({ status: 'failed_checks', checks: [{ output: expect.stringContaining(cause) }] })
})

test('the scratch is set up once, keeps nothing of a run, and is made anew if damaged', async () => {
  const script =
    'test -e tools/ready -a -e .env -a ! -e litter && grep -q row src/a.txt && touch litter && echo > src/a.txt'
  const setup = `worktree: { copy: [.env], setup: [sh, -c, 'echo >> ~/setups; mkdir -p tools; touch tools/ready'] }\n`
  const host = await testHost({ files: { ...checkSettings(script, 'gate: true', setup), '.gitignore': '.env\n' } })
  host.repo.write({ '.env': 'KEY=1\n' })
  const ada = await host.agent('ada')
  const setupsAfter = async (file: string) => [(await ada.land({ [file]: '1\n' })).status, counted('setups')]
  expect(await setupsAfter('one')).toEqual(['landed', 1])
  await host.restart()
  expect(await setupsAfter('two')).toEqual(['landed', 1])
  expect(await setupsAfter('package-lock.json')).toEqual(['landed', 2])
  fs.writeFileSync(path.join(host.core.stateDir, 'checks/gates-1/.git'), 'nonsense')
  expect(await setupsAfter('three')).toEqual(['landed', 3])
  expect(host.repo.git('status', '--porcelain')).toBe('')
})

test('a cancelled gate is no pass, and a withdrawn changeset ends its run', async () => {
  const host = await testHost({ files: checkSettings(HELD) })
  const ada = await host.agent('ada')
  const first = ada.land({ one: '1\n' })
  await host.operator.request('calls.cancel', { id: (await runningGate(host)).call })
  expect(await first).toMatchObject({
    status: 'failed_checks',
    checks: [{ output: expect.stringContaining('cancelled') }],
  })

  const second = ada.land({ two: '2\n' })
  await expect.poll(() => counted()).toBe(2)
  const { call, changeset } = await runningGate(host)
  await ada.call('withdraw', { changeset })
  expect((await second).status).toBe('discarded')
  await expect.poll(() => host.core.calls.details(call).status).toBe('cancelled')
})

test('a changeset whose gate a shutdown ends lands after the next start', async () => {
  const host = await testHost({ files: checkSettings(HELD) })
  const ada = await host.agent('ada')
  const sent = ada.land({ one: '1\n' }).catch(() => {})
  const { changeset } = await runningGate(host)
  await host.restart()
  await sent
  expect(await ada.call('changeset_status', { changeset })).toMatchObject({ status: 'waiting', waiting_for: 'checks' })
  letChecksGo()
  expect((await ada.call('changeset_status', { changeset, wait_s: 45 })).status).toBe('landed')
})

test.each([
  ['docs/c.txt', 'fine', 'landed'],
  ['src/b.txt', 'BROKEN', 'failed_checks'],
  ['src/a.txt', 'fine', 'stopped'],
])('a commit to %s during a gate is judged with it, and new sessions are not', async (file, row, status) => {
  const host = await testHost({ files: checkSettings(`${HELD}; ${NOT_BROKEN}`) })
  const [ada, bo] = await host.agents('ada', 'bo')
  const sent = ada.land({ 'src/a.txt': rows({ 1: 'ada' }) })
  await runningGate(host)
  await bo.start('Show prices with tax', { claims: ['src/a.txt'] })
  host.repo.commit({ [file]: rows({ 15: row }) })
  letChecksGo()
  expect((await sent).status).toBe(status)
})

const SAME = 'cmp README ../lib/README'

test('a gate sees the projects side by side, and holds back all parts of a changeset', async () => {
  const { ada, api, lib } = await manyRepos(checkSettings(SAME, 'gate: true, projects: [api]'))
  const failed = await ada.land({ 'api/README': 'v2\n', 'lib/README': 'v3\n' })
  expect([failed.status, api.show('README'), lib.show('README')]).toEqual(['failed_checks', 'api\n', 'lib\n'])
  expect((await ada.land({ 'api/README': 'v2\n', 'lib/README': 'v2\n' })).status).toBe('landed')
  expect((await ada.land({ 'api/more': '1\n' })).status).toBe('landed')
  expect([(await ada.land({ 'web/more': '1\n' })).status, counted()]).toEqual(['landed', 3])
})

test("a link to a project never leads a check into the user's checkout", async () => {
  const { root, lib, ada } = await manyRepos(checkSettings('grep -x lib ../lib/README', 'gate: true, projects: [api]'))
  const moved = path.join(root.dir, 'real-lib')
  fs.renameSync(lib.dir, moved)
  fs.symlinkSync(moved, lib.dir)
  root.commit({ '.gitignore': '/web\n/real-lib\n/api\n' })
  lib.write({ README: 'my edit\n' })
  expect((await ada.land({ 'api/more': '1\n' })).status).toBe('landed')
  expect([lib.read('README'), lib.git('branch', '--show-current')]).toEqual(['my edit\n', 'main'])
})

test('two checks of one project cannot share a name', () => {
  const twice = (other: string) =>
    Buffer.from(`checks:\n  - { name: a, command: [x], projects: [api] }\n  - { name: a, command: [y]${other} }\n`)
  expect(() => parseSettings(twice(''))).toThrow('a name that no other check')
  expect(parseSettings(twice(', projects: [web]')).checks).toHaveLength(2)
})

/** Leaves the database and the repositories as a crash does just after the first of two branches has moved. */
async function crashedBetweenProjects() {
  const world = await manyRepos(checkSettings('test ! -e "$HOME/go"'))
  const { host, ada, lib } = world
  const { store, stateDir } = host.core
  const [database, atIntent] = [path.join(stateDir, DATABASE_FILE), path.join(stateDir, 'at-intent')]
  const durably = store.durably.bind(store)
  vi.spyOn(store, 'durably').mockImplementationOnce((work) => {
    const result = durably(work)
    store.run('VACUUM INTO ?', atIntent)
    return result
  })
  const before = lib.head()
  const { changeset } = await ada.land({ 'api/README': 'v2\n', 'lib/README': 'v2\n' })
  await host.stop()
  for (const suffix of ['-wal', '-shm']) fs.rmSync(database + suffix, { force: true })
  fs.renameSync(atIntent, database)
  lib.git('update-ref', 'refs/heads/main', before)
  // From here on the gate fails.
  letChecksGo()
  return { ...world, changeset, before }
}

test('a crash between two projects is completed, whatever the gates say by then', async () => {
  const { host, ada, api, lib, changeset } = await crashedBetweenProjects()
  api.commit({ later: '1\n' })
  await host.start()
  expect((await ada.call('changeset_status', { changeset, wait_s: 45 })).commits).toHaveLength(2)
  expect([api, lib].map((repo) => repo.git('rev-list', '--count', 'main'))).toEqual(['3', '2'])
  expect([lib.read('README'), lib.git('status', '--porcelain')]).toEqual(['v2\n', ''])
})

test('if the second project conflicts by then, the operator is told what is missing', async () => {
  const { host, lib, changeset } = await crashedBetweenProjects()
  lib.commit({ README: 'by hand\n' })
  await host.start()
  await expect
    .poll(() => host.operator.request('changesets.get', { changeset }))
    .toMatchObject({
      status: 'conflict',
      reason: 'It was interrupted after landing in api, and is still missing in lib.',
    })
})
