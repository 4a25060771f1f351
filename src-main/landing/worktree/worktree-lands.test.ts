import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { TestRepo } from '../../testing/repo'
import { rows } from '../../testing/sandbox'
import { landPast, startInWorktree } from '../../testing/worktree'

async function scene(files: Record<string, string | Buffer> = {}) {
  const host = await testHost({ files })
  const [ada, bo] = await host.agents('ada', 'bo')
  const tree = await startInWorktree(ada, 'Round totals')
  const subjects = () => host.repo.git('log', '--format=%s').split('\n').slice(0, -1).toReversed()
  const pause = (paused: boolean) => host.operator.request('pause.set', { paused })
  const outcome = async (changeset: string) => (await ada.call('changeset_status', { changeset, wait_s: 20 })).status
  return { host, repo: host.repo, ada, bo, tree, subjects, pause, outcome }
}

function pileUp(tree: TestRepo, count: number) {
  const commit = (index: number) =>
    `commit refs/pile\ncommitter A <a@example.invalid> 1 +0000\ndata <<E\nStep ${index}\nE\n` +
    `${index === 0 ? `from ${tree.head()}\n` : ''}M 100644 inline count.txt\ndata <<E\n${index}\nE\n`
  const input = Array.from({ length: count }, (_, index) => commit(index)).join('')
  execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: tree.dir, input })
  tree.git('reset', '--quiet', '--hard', 'refs/pile')
}

test('a stack of 1,024 commits lands one by one, and one more is refused', async () => {
  const { ada, bo, tree, subjects } = await scene()
  pileUp(tree, 1025)
  expect((await ada.try('commit_and_land')).error.code).toBe('too_many_commits')
  tree.git('reset', '--quiet', '--hard', 'HEAD~1')
  await bo.land({ 'docs/c.txt': 'bo\n' })
  await ada.call('commit_and_land')
  expect(subjects()).toEqual(['Change by bo', ...Array.from({ length: 1024 }, (_, index) => `Step ${index}`)])
})

test.each([
  ['rebases', ['rebase', '--quiet', 'main']],
  ['pulls', ['pull', '--quiet', '--rebase', '.', 'main']],
  ['merges its target', ['merge', '--quiet', '--no-edit', 'main']],
])('when the agent %s itself, only its own commits land', async (_, command) => {
  const { repo, ada, tree, subjects } = await scene()
  tree.commit({ 'src/a.txt': rows({ 1: 'ada' }) }, 'First')
  repo.commit({ 'src/a.txt': rows({ 20: 'hand' }), 'docs/c.txt': 'hand\n' }, 'By hand')
  tree.git(...command)
  tree.commit({ 'src/b.txt': 'two\n' }, 'Second')
  tree.write({ 'src/new.txt': 'rest\n' })
  expect((await landPast(ada, { message: 'The rest' })).files_changed).toEqual([
    'src/a.txt',
    'src/b.txt',
    'src/new.txt',
  ])
  expect(subjects()).toEqual(['By hand', 'First', 'Second', 'The rest'])
  expect(repo.read('src/a.txt')).toBe(rows({ 1: 'ada', 20: 'hand' }))
  expect([tree.head(), tree.git('status', '--porcelain')]).toEqual([repo.head(), ''])
})

test('a commit that the user dropped from the target does not come back from a worktree', async () => {
  const { repo, ada, tree, subjects } = await scene()
  repo.commit({ 'mistake.txt': 'oops\n' }, 'A mistake')
  await ada.call('task_sync')
  repo.git('reset', '--quiet', '--hard', 'HEAD~1')
  tree.commit({ 'src/a.txt': 'ada\n' }, 'Mine')
  await ada.call('commit_and_land')
  expect([subjects(), fs.existsSync(path.join(tree.dir, 'mistake.txt'))]).toEqual([['Mine'], false])
})

test('a worktree in the middle of a rebase is refused', async () => {
  const { repo, ada, tree } = await scene()
  tree.commit({ 'src/a.txt': 'ada\n' })
  repo.commit({ 'src/a.txt': 'hand\n' })
  expect(() => tree.git('rebase', 'main')).toThrow()
  for (const tool of ['commit_and_land', 'task_sync'])
    expect((await ada.try(tool)).error.message).toContain('in the middle of a rebase')
})

test('commits and edits made while a land waits stay, across a restart, and keep the session live', async () => {
  const { host, repo, ada, tree, subjects, pause, outcome } = await scene()
  await pause(true)
  tree.write({ 'src/a.txt': rows({ 1: 'first' }) })
  const { changeset } = await ada.call('commit_and_land', { message: 'First', done: true })
  tree.commit({ 'src/a.txt': rows({ 1: 'second' }) }, 'Second')
  tree.write({ 'src/b.txt': 'later\n' })
  repo.commit({ 'docs/c.txt': 'hand\n' }, 'By hand')
  await host.restart()
  await pause(false)
  expect(await outcome(changeset)).toBe('landed')
  expect([repo.read('src/a.txt'), repo.read('src/b.txt')]).toEqual([rows({ 1: 'first' }), rows()])
  expect([tree.head('HEAD~1'), tree.git('status', '--porcelain')]).toEqual([repo.head(), ' M src/b.txt'])
  await ada.call('commit_and_land', { message: 'Third' })
  expect([subjects(), repo.read('src/a.txt')]).toEqual([['By hand', 'First', 'Second', 'Third'], rows({ 1: 'second' })])
})

test('later edits that do not merge with the land are left alone, and nothing lands twice', async () => {
  const { repo, ada, tree, pause, outcome } = await scene()
  await pause(true)
  tree.write({ 'src/a.txt': 'ada\n' })
  const { changeset } = await ada.call('commit_and_land')
  tree.write({ 'src/b.txt': 'later\n' })
  repo.commit({ 'src/b.txt': 'hand\n' })
  await pause(false)
  expect(await outcome(changeset)).toBe('landed')
  expect(tree.read('src/b.txt')).toBe('later\n')
  expect(await landPast(ada)).toMatchObject({ status: 'conflict', files_changed: ['src/b.txt'] })
})

test('a conflict is marked by task_sync, refused while marked, and lands once mended', async () => {
  const { host, repo, ada, tree } = await scene({ 'logo.bin': Buffer.from([0, 1]) })
  tree.write({ 'src/a.txt': rows({ 3: 'ada' }), 'logo.bin': Buffer.from([0, 2]) })
  repo.commit({ 'src/a.txt': rows({ 3: 'hand' }), 'logo.bin': Buffer.from([0, 3]) })
  const first = await landPast(ada)
  expect(first).toMatchObject({ status: 'conflict', next: { tool: 'task_sync' } })
  const synced = await ada.call('task_sync')
  expect(synced).toMatchObject({ base: repo.head(), conflicts: [{ path: 'logo.bin' }, { path: 'src/a.txt' }] })
  expect(tree.read('src/a.txt')).toBe(
    rows({ 3: '<<<<<<< ours\nhand\n||||||| base\nrow 3\n=======\nada\n>>>>>>> theirs' }),
  )
  expect(repo.show('logo.bin', /refs\/swarmdeck\/[\w/-]+/.exec(synced.guidance)![0])).toBe('\0\x02')
  expect((await ada.try('commit_and_land')).error.code).toBe('conflict_markers')
  tree.write({ 'src/a.txt': rows({ 3: 'both' }) })
  await ada.call('commit_and_land')
  expect(repo.read('src/a.txt')).toBe(rows({ 3: 'both' }))
  expect((await host.operator.request('changesets.get', { changeset: first.changeset })).status).toBe('superseded')
})

test('task_sync keeps commits as commits, follows a rename, and overwrites no ignored file', async () => {
  const { repo, ada, tree } = await scene({ '.gitignore': '*.local\n' })
  tree.commit({ 'src/a.txt': rows({ 1: 'ada' }) }, 'Mine')
  tree.write({ 'config.local': 'precious\n', 'forced.local': 'wanted\n' })
  tree.git('add', '--force', 'forced.local')
  repo.write({ 'config.local': 'theirs\n' })
  repo.git('add', '--force', 'config.local')
  repo.git('mv', 'src/a.txt', 'src/renamed.txt')
  repo.commit({})
  expect((await ada.try('task_sync')).error.message).toContain('"config.local"')
  expect(tree.read('config.local')).toBe('precious\n')
  fs.rmSync(path.join(tree.dir, 'config.local'))
  await ada.call('task_sync')
  expect([tree.git('log', '-1', '--format=%s %an'), tree.head('HEAD~1')]).toEqual(['Mine Test Operator', repo.head()])
  expect(tree.read('src/renamed.txt')).toBe(rows({ 1: 'ada' }))
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['forced.local', 'src/renamed.txt'])
})

test('named paths land alone, and the rest follows later', async () => {
  const { repo, ada, tree, subjects } = await scene()
  tree.commit({ 'src/a.txt': 'old\n', 'docs/c.txt': 'ada\n' }, 'Both')
  tree.write({ 'src/a.txt': 'new\n' })
  expect((await ada.call('commit_and_land', { message: 'Source', paths: ['src'] })).files_changed).toEqual([
    'src/a.txt',
  ])
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['docs/c.txt'])
  expect([subjects(), repo.read('src/a.txt')]).toEqual([['Source', 'Both'], 'new\n'])
})

test('the same call again makes no second commit, and changes sent as arguments reach the worktree', async () => {
  const { repo, ada, tree, subjects } = await scene()
  tree.write({ 'src/a.txt': 'ada\n' })
  const first = await ada.call('commit_and_land', { message: 'Once' })
  expect((await ada.call('commit_and_land', { message: 'Once' })).changeset).toBe(first.changeset)
  tree.write({ 'src/b.txt': 'unlanded\n' })
  await ada.land({ 'docs/c.txt': 'sent\n' })
  expect([subjects(), tree.head(), tree.read('docs/c.txt')]).toEqual([['Once', 'Change by ada'], repo.head(), 'sent\n'])
  expect(tree.git('status', '--porcelain')).toBe(' M src/b.txt')
})

test('a land that the operator forces syncs the worktree too', async () => {
  const { host, repo, ada, bo, tree } = await scene()
  await bo.start('Rename', { claims: ['src/a.txt'] })
  tree.write({ 'src/a.txt': 'ada\n' })
  const { changeset, status } = await ada.call('commit_and_land')
  expect([status, (await ada.call('commit_and_land')).changeset]).toEqual(['stopped', changeset])
  await host.operator.request('changesets.force', { changeset })
  expect([tree.head(), tree.git('status', '--porcelain')]).toEqual([repo.head(), ''])
})

test('an adopted worktree that has the target checked out lands its edits, and follows other lands', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const own = new TestRepo(path.join(host.repo.dir, '..', 'release'))
  host.repo.git('worktree', 'add', '--quiet', '-b', 'release', own.dir)
  await ada.start('Round', { cwd: own.dir, target_ref: 'release' })
  own.write({ 'src/a.txt': 'ada\n' })
  expect((await bo.land({ 'docs/c.txt': 'bo\n' }, { target_ref: 'release' })).status).toBe('landed')
  expect(await ada.call('commit_and_land')).toMatchObject({ status: 'landed', files_changed: ['src/a.txt'] })
  expect([own.git('log', '-2', '--format=%an'), own.git('status', '--porcelain')]).toEqual(['ada\nbo', ''])
})

test.each([
  ['that the agent pulled stays dropped', true, ['new.txt']],
  ['that was moved there beforehand lands', false, ['dropped.txt', 'new.txt']],
])('in an adopted worktree, a dropped commit %s', async (_, isPulledByAgent, files) => {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  const own = new TestRepo(path.join(repo.dir, '..', 'own'))
  repo.git('worktree', 'add', '--quiet', '-b', 'own', own.dir)
  if (isPulledByAgent) await ada.start('Round', { cwd: own.dir })
  repo.commit({ 'dropped.txt': 'x\n' })
  own.git('merge', '--quiet', 'main')
  repo.git('reset', '--quiet', '--hard', 'HEAD~1')
  if (!isPulledByAgent) await ada.start('Round', { cwd: own.dir })
  own.write({ 'new.txt': 'ada\n' })
  expect(await landPast(ada)).toMatchObject({ status: 'landed', files_changed: files })
})
