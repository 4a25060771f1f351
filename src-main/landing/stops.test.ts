import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { rows, writeFiles } from '../testing/sandbox'

const edit = { 'src/a.txt': rows({ 1: 'ada' }) }
const levels = (notices) => notices.map(({ level, agent }) => `${level} ${agent}`)

async function stoppedByBo(files = {}) {
  const host = await testHost({ files })
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('Round invoice totals')
  await bo.start('Rename the logger', { paths: ['src/a.txt'] })
  const stopped = await ada.land(edit)
  expect(stopped.status).toBe('stopped')
  return { host, repo: host.repo, ada, bo, stopped }
}

test('a stop is pinned in git, outlasts a restart and a moved branch, and the same call with force lands it', async () => {
  const { host, repo, ada, bo, stopped } = await stoppedByBo()
  expect(stopped.text).toMatch(/^NOT LANDED/)
  expect(repo.show('src/a.txt', `refs/swarmdeck/changesets/${stopped.changeset}`)).toBe(edit['src/a.txt'])
  await bo.call('task_end')
  await host.restart()
  repo.commit({ 'src/a.txt': rows({ 20: 'by hand' }) })
  repo.git('gc', '--quiet', '--prune=now')

  const retried = await ada.land(edit)
  expect(retried.changeset).toBe(stopped.changeset)
  expect(retried.stopped_by.map(({ level }) => level)).toEqual(['same_file', 'landed'])
  expect(await ada.land(edit, { force: true })).toMatchObject({
    status: 'landed',
    changeset: stopped.changeset,
    rebased: true,
  })
  expect(repo.read('src/a.txt')).toBe(rows({ 1: 'ada', 20: 'by hand' }))
})

test('changed work supersedes a stopped changeset, which then cannot be forced', async () => {
  const { ada, repo, stopped } = await stoppedByBo()
  expect((await ada.land({ 'src/a.txt': rows({ 2: 'better' }) })).status).toBe('landed')
  const old = await ada.try('commit_and_land', { changeset: stopped.changeset, force: true })
  expect(old).toMatchObject({ status: 'superseded', isError: true })
  expect(repo.show('src/a.txt')).toBe(rows({ 2: 'better' }))
})

test("a stopped changeset's files are its session's paths until it is withdrawn", async () => {
  const { ada, bo, stopped } = await stoppedByBo()
  expect(levels((await bo.call('overlaps')).overlaps)).toEqual(['same_file ada'])
  expect((await bo.try('withdraw', { changeset: stopped.changeset })).error.code).toBe('not_yours')
  expect((await ada.call('withdraw', { changeset: stopped.changeset })).withdrawn).toBe(true)
  expect((await bo.call('overlaps')).overlaps).toEqual([])
})

test("the operator's force tells the author and those who were overruled", async () => {
  const { host, ada, bo, stopped } = await stoppedByBo()
  const { changeset } = stopped
  expect(levels((await host.operator.request('changesets.rehearse', { changeset })).stopped_by)).toEqual([
    'same_file bo',
  ])
  const forced = await host.operator.request('changesets.force', { changeset, reason: 'Agreed by phone' })
  expect(forced).toMatchObject({ status: 'landed', forced: { by: 'operator', reason: 'Agreed by phone' } })
  expect((await ada.call('who')).notices).toMatchObject([{ level: 'message', changeset }])
  const heard = (await bo.call('who')).notices
  expect(levels(heard)).toEqual(['message operator', 'landed ada'])
  expect(heard[0].untrusted.text).toContain('Agreed by phone')
})

test('with force: operator, an overlap stops whether shown or forced, until it has gone', async () => {
  const { ada, bo, stopped } = await stoppedByBo({ 'swarmdeck.yaml': 'force: operator\n' })
  expect((await ada.land(edit, { force: true })).status).toBe('stopped')
  await bo.call('task_end')
  expect(await ada.land(edit)).toMatchObject({ status: 'landed', changeset: stopped.changeset })
})

test('an overlap in a quiet path is told and stops nothing', async () => {
  const host = await testHost({ files: { 'swarmdeck.yaml': 'quiet_paths: ["*.lock"]\n' } })
  const [ada, bo] = await host.agents('ada', 'bo')
  await bo.start('Update dependencies', { claims: ['web/yarn.lock'] })
  const { context } = await ada.start('Add a library', { paths: ['web/yarn.lock'] })
  expect(context.in_flight).toMatchObject([{ level: 'claimed', stops: false }])
  expect((await ada.land({ 'web/yarn.lock': 'x\n' })).status).toBe('landed')
})

test('of two lands on one file at the same moment, one lands and the other hears of it', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('Round invoice totals')
  await bo.start('Rename the logger')
  const results = await Promise.all([ada.land(edit), bo.land({ 'src/a.txt': rows({ 20: 'bo' }) })])
  expect(results.map(({ status }) => status).toSorted((a, b) => a.localeCompare(b))).toEqual(['landed', 'stopped'])
  expect(results.flatMap((result) => result.stopped_by ?? [])).toMatchObject([{ level: 'landed' }])
})

test('after a pause the stop rule is judged again, and the agent gets the outcome as a message', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await host.operator.request('pause.set', { paused: true })
  const { changeset, waiting_for } = await ada.land(edit)
  expect(waiting_for).toBe('pause')
  await bo.start('Rename the logger', { claims: ['src'] })
  await host.operator.request('pause.set', { paused: false })
  const after = await ada.call('changeset_status', { changeset, wait_s: 30 })
  expect(after.status).toBe('stopped')
  expect(levels(after.notices)).toEqual(['message swarmdeck', 'claimed bo'])
})

test('a repeat gives the first answer until a task is started, and a request_id does for ever', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const [first, twin] = await Promise.all([ada.land(edit), ada.land(edit)])
  expect(twin.commits).toEqual(first.commits)
  const named = await ada.land({ 'new.txt': 'x\n' }, { request_id: 'r1' })
  await host.restart()
  await ada.start('Something else')
  expect((await ada.land({ 'new.txt': 'x\n' }, { request_id: 'r1' })).commits).toEqual(named.commits)
  expect((await ada.land({ 'new.txt': 'y\n' }, { request_id: 'r1' })).error.code).toBe('request_id_reused')
  expect((await ada.land({ 'new.txt': 'x\n' })).error.code).toBe('nothing_to_land')
  expect(host.repo.git('rev-list', '--count', 'main')).toBe('3')
})

test('a session that goes on is synced to its own land, which stops nothing', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const { session } = await ada.start('Round invoice totals', { paths: ['src/a.txt'] })
  await ada.land(edit, { done: false })
  const second = await ada.land({ 'src/a.txt': rows({ 1: 'ada again' }) })
  expect(second).toMatchObject({ status: 'landed', rebased: false, notices: [] })
  expect((await host.operator.request('sessions.get', { session })).state).toBe('ended')
})

test('a stopped changeset lands with the message and the `done` that force it, and that call can be repeated', async () => {
  const { ada, repo, stopped } = await stoppedByBo()
  const forcing = { force: true, message: 'Round each total', done: false }
  const landed = { status: 'landed', changeset: stopped.changeset }
  expect(await ada.land(edit, forcing)).toMatchObject(landed)
  expect(repo.git('log', '-1', '--format=%s')).toBe('Round each total')
  expect((await ada.call('who')).sessions.map(({ agent }) => agent)).toContain('ada')
  expect(await ada.land(edit, forcing)).toMatchObject(landed)
})

test('a request_id names its changeset by itself, and with the same files in another order', async () => {
  const { ada, stopped } = await stoppedByBo()
  await ada.land(edit, { request_id: 'one' })
  const landed = { status: 'landed', changeset: stopped.changeset }
  expect(await ada.try('commit_and_land', { request_id: 'one', force: true })).toMatchObject(landed)
  expect(await ada.try('commit_and_land', { request_id: 'one' })).toMatchObject(landed)
  const { changeset } = await ada.land({ x: '1', y: '2' }, { request_id: 'two' })
  expect(await ada.land({ y: '2', x: '1' }, { request_id: 'two' })).toMatchObject({ status: 'landed', changeset })
})

test('an agent whose very changes another has landed is told to withdraw', async () => {
  const { ada, bo, stopped } = await stoppedByBo()
  await bo.try('commit_and_land', { changeset: (await bo.land(edit)).changeset, force: true })
  const { isError, next } = await ada.land(edit, { force: true })
  expect([isError, next]).toEqual([true, { tool: 'withdraw', arguments: { changeset: stopped.changeset } }])
})

test.each([false, true])(
  'a session hears of the lands that its own land syncs it past (worktree: %s)',
  async (worktree) => {
    const host = await testHost()
    const ada = await host.agent('ada')
    await ada.start('Round invoice totals', { paths: ['src/a.txt', 'src/b.txt'], worktree })
    host.repo.commit({ 'src/b.txt': rows({ 1: 'by hand' }) })
    const commit = host.repo.head()
    expect(await ada.land(edit, { done: false })).toMatchObject({
      status: 'landed',
      notices: [{ level: 'landed', commit }],
    })
    expect((await ada.call('who')).notices).toEqual([])
  },
)

test('task_sync carries three notices at most, and the lands that it passes come before live work', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('Round invoice totals', { paths: ['src/a.txt'] })
  await bo.start('Rename the logger', { claims: ['src/a.txt'] })
  for (const line of [1, 2, 3]) host.repo.commit({ 'src/a.txt': rows({ [line]: 'by hand' }) })
  expect((await ada.call('task_sync')).notices.map(({ level }) => level)).toEqual(['landed', 'landed', 'landed'])
  expect(levels((await ada.call('who')).notices)).toEqual(['claimed bo'])
})

test.each([false, true])(
  'a landed request_id does not pass newer edits on disk for landed (worktree: %s)',
  async (worktree) => {
    const host = await testHost()
    const ada = await host.agent('ada')
    const dir = (await ada.start('Round invoice totals', { worktree })).worktree ?? host.repo.dir
    const land = () => ada.try('commit_and_land', { request_id: 'one', ...(!worktree && { paths: ['src'] }) })
    writeFiles(dir, edit)
    const { changeset } = await land()
    expect(await land()).toMatchObject({ status: 'landed', changeset })
    writeFiles(dir, { 'src/a.txt': rows({ 1: 'ada', 2: 'more' }) })
    expect((await land()).error.code).toBe('request_id_reused')
  },
)
