import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { CWD_HEADER } from '../../entry/http/wire'
import { serveWorkspace, testHost } from '../../testing/host'
import { makeRepo, TestRepo, writeFiles } from '../../testing/repo'
import { rows, sandbox } from '../../testing/sandbox'
import { startInWorktree } from '../../testing/worktree'

const listed = (repo: TestRepo) => repo.git('worktree', 'list').split('\n').length

test('ten agents that ask at once get ten worktrees, and no branch is left behind', async () => {
  const host = await testHost()
  const agents = await host.agents(...Array.from({ length: 10 }, (_, index) => `agent-${index}`))
  const trees = await Promise.all(agents.map((agent) => startInWorktree(agent, `Task of ${agent.name}`)))
  expect(new Set(trees.map((tree) => tree.dir)).size).toBe(10)
  for (const tree of trees) expect(tree.read('src/a.txt')).toBe(rows())
  expect(host.repo.git('branch', '--format=%(refname)')).toBe('refs/heads/main')

  await Promise.all(agents.map((agent) => agent.call('task_end')))
  expect(listed(host.repo)).toBe(1)
  expect(fs.readdirSync(path.join(host.core.stateDir, 'worktrees'))).toEqual([])
  expect(host.repo.git('for-each-ref', 'refs/swarmdeck')).toBe('')
})

test('the same task_start twice at once gives one worktree', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const [first, second] = await Promise.all([startInWorktree(ada, 'Round'), startInWorktree(ada, 'Round')])
  expect(second.dir).toBe(first.dir)
  expect(listed(host.repo)).toBe(2)
})

test('a worktree that cannot be made is an error, and leaves no session', async () => {
  const host = await testHost()
  fs.writeFileSync(path.join(host.core.stateDir, 'worktrees'), 'in the way')
  const ada = await host.agent('ada')
  expect((await ada.try('task_start', { task: 'Round', worktree: true })).error.code).toBe('worktree_failed')
  expect((await ada.call('who')).sessions).toEqual([])
})

test('a worktree deleted by hand is an error everywhere, and its commits are still saved', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const tree = await startInWorktree(ada, 'Round')
  tree.commit({ 'src/a.txt': 'committed\n' })
  fs.rmSync(tree.dir, { recursive: true })
  host.repo.write({ 'src/b.txt': 'the operator\n' })
  const calls = {
    commit_and_land: { paths: ['src/b.txt'] },
    task_sync: {},
    task_start: { task: 'Round', worktree: true },
    meta_exec: { command: ['touch', 'intruder'] },
  }
  for (const [tool, args] of Object.entries(calls)) {
    const answer = await ada.try(tool, args)
    expect([answer.isError, answer.text]).toEqual([true, expect.stringContaining('has been deleted')])
  }
  expect(host.repo.git('status', '--porcelain')).toBe(' M src/b.txt')
  expect((await bo.land({ 'docs/c.txt': 'bo\n' })).status).toBe('landed')
  expect(host.repo.show('src/a.txt', (await ada.call('task_end')).saved_ref)).toBe('committed\n')
  expect(listed(host.repo)).toBe(1)
})

test('unlanded work is saved before the worktree goes, and comes back as it was', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round', { task_key: 'BILL-1' })
  const head = tree.commit({ 'src/a.txt': 'committed\n' }, 'My commit')
  tree.write({ 'src/b.txt': 'edited\n', 'new file.txt': 'new\n' })
  fs.rmSync(path.join(tree.dir, 'docs/c.txt'))
  const status = tree.git('status', '--porcelain')
  await expect(host.operator.request('sessions.restore', { session: tree.session })).rejects.toThrow('has not ended')
  const { saved_ref } = await ada.call('task_end')
  expect(fs.existsSync(tree.dir)).toBe(false)
  host.repo.git('gc', '--quiet', '--prune=now')
  await host.restart()
  expect(await host.operator.request('worktrees.list', {})).toEqual([
    { session: tree.session, agent: 'ada', adopted: false, saved_ref },
  ])
  expect((await host.operator.request('sessions.diff', { session: tree.session })).diff).toContain('+edited')

  const restored = await host.operator.request('sessions.restore', { session: tree.session })
  expect(restored.changed).toEqual(['docs/c.txt', 'new file.txt', 'src/a.txt', 'src/b.txt'])
  const back = new TestRepo(restored.worktree!)
  expect([back.head(), back.git('status', '--porcelain'), restored.task_key]).toEqual([head, status, 'BILL-1'])
  expect((await host.operator.request('sessions.restore', { session: tree.session })).session).toBe(restored.session)
  await expect
    .poll(() => host.operator.request('worktrees.list', {}))
    .toMatchObject([{ path: back.dir, bytes: expect.any(Number) }])
  expect((await ada.call('commit_and_land', { message: 'The rest' })).status).toBe('landed')
  expect(host.repo.git('log', '-2', '--format=%s')).toBe('The rest\nMy commit')
})

test('a worktree that holds a repository of its own is kept, since no ref can save that', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  const inner = makeRepo(path.join(tree.dir, 'vendor/lib'), { 'work.txt': 'precious\n' })
  tree.write({ 'src/a.txt': 'ada\n' })
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['src/a.txt'])
  await ada.call('task_end')
  expect(inner.read('work.txt')).toBe('precious\n')
})

test('a linked worktree is adopted with the work that it holds, and is never removed', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const own = new TestRepo(path.join(host.repo.dir, '..', 'my (old) tree'))
  host.repo.git('worktree', 'add', '--quiet', '-b', 'feature', own.dir)
  const base = own.head()
  own.commit({ 'src/a.txt': 'before\n' }, 'Made before')
  await bo.land({ 'docs/c.txt': 'bo\n' })
  expect(await ada.start('Round', { cwd: path.join(own.dir, 'src') })).toMatchObject({ worktree: own.dir, base })
  expect((await bo.try('task_start', { task: 'Rename', cwd: own.dir })).error.code).toBe('worktree_taken')
  expect((await ada.call('commit_and_land', { done: true })).files_changed).toEqual(['src/a.txt'])
  expect([own.git('branch', '--show-current'), own.head()]).toEqual(['feature', host.repo.head()])
  expect((await ada.call('who')).sessions).toEqual([])
  await host.restart()
  expect(own.read('docs/c.txt')).toBe('bo\n')
})

test("a cwd in the project's own checkout adopts nothing, and one that does not exist is refused", async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  expect((await ada.start('Round', { cwd: host.repo.dir })).worktree).toBeUndefined()
  expect((await ada.try('task_start', { task: 'Other', cwd: path.join(host.repo.dir, 'no') })).error.code).toBe(
    'bad_path',
  )
})

test("an agent's next task in the same worktree takes it over", async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  tree.write({ 'src/a.txt': 'ada\n' })
  const next = await ada.start('Something else', { cwd: tree.dir })
  await ada.call('task_end', { session: tree.session })
  expect([next.worktree, tree.read('src/a.txt')]).toEqual([tree.dir, 'ada\n'])
  expect((await ada.call('commit_and_land', { done: true })).status).toBe('landed')
  await expect.poll(() => fs.existsSync(tree.dir)).toBe(false)
})

test('files are copied and never land, and the set-up command runs without holding the call', async () => {
  const wait =
    "const t = setInterval(() => fs.existsSync('go.log') && (fs.writeFileSync('ready.log', ''), clearInterval(t)), 10)"
  const settings = { worktree: { setup: [process.execPath, '-e', wait], copy: ['.env*', 'src', 'missing'] } }
  const host = await testHost({ files: { '.gitignore': '*.log\n', 'swarmdeck.yaml': JSON.stringify(settings) } })
  host.repo.write({ '.env.local': 'SECRET=1\n', 'src/a.txt': 'uncommitted\n' })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  expect([tree.started.setup, tree.read('.env.local'), tree.read('src/a.txt')]).toEqual([
    'running',
    'SECRET=1\n',
    rows(),
  ])
  await host.restart()
  tree.write({ 'go.log': '', 'docs/c.txt': 'ada\n' })
  await expect.poll(async () => (await startInWorktree(ada, 'Round')).started.setup).toBe('done')
  expect(tree.read('ready.log')).toBe('')
  tree.commit({}, 'Everything')
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['docs/c.txt'])
  expect([host.repo.git('log', '--', '.env.local'), tree.read('.env.local')]).toEqual(['', 'SECRET=1\n'])
})

test('the agent is told when the set-up command fails', async () => {
  const settings = { worktree: { setup: [process.execPath, '-e', 'console.error("no lock file"); process.exit(3)'] } }
  const host = await testHost({ files: { 'swarmdeck.yaml': JSON.stringify(settings) } })
  const ada = await host.agent('ada')
  let heard = (await startInWorktree(ada, 'Round')).started.text
  await expect.poll(async () => (heard += (await ada.call('who')).text)).toMatch(/exit status 3.*no lock file/s)
})

test('several projects lie as in the workspace, land together, and the meta tools act there', async () => {
  const box = sandbox()
  const root = box.repo('work', { '.meta.yaml': 'projects:\n  api: {}\n  web: { path: apps/web }\n' })
  const [api, web] = ['api', 'apps/web'].map((folder) => makeRepo(path.join(root.dir, folder), { 'a.txt': rows() }))
  const host = await serveWorkspace(root.dir)
  const [ada, bo] = await host.agents('ada', 'bo')
  const tree = await startInWorktree(ada, 'Round')
  writeFiles(tree.dir, { 'api/a.txt': 'api\n', 'apps/web/a.txt': 'web\n', 'top.txt': 'top\n' })
  const { results } = await ada.call('meta_git_status', { project: 'web' })
  expect(results).toMatchObject([{ files: [{ path: 'a.txt' }] }])
  const landed = await ada.call('commit_and_land', { done: true })
  expect(landed.files_changed.toSorted()).toEqual(['api/a.txt', 'apps/web/a.txt', 'top.txt'])
  expect([api!.read('a.txt'), web!.read('a.txt')]).toEqual(['api\n', 'web\n'])
  await expect.poll(() => fs.existsSync(tree.dir)).toBe(false)

  const single = await startInWorktree(bo, 'Rename', { paths: ['api/a.txt'] })
  single.write({ 'a.txt': 'bo\n' })
  expect((await bo.try('commit_and_land', { paths: ['apps/web/a.txt'] })).error.code).toBe('bad_path')
  expect((await bo.call('commit_and_land', { paths: ['api'] })).files_changed).toEqual(['api/a.txt'])
})

test('a repository with no commit gets a worktree, and its first commit from there', async () => {
  const repo = sandbox().repo('new')
  const ada = await (await serveWorkspace(repo.dir)).agent('ada')
  const tree = await startInWorktree(ada, 'Begin')
  tree.write({ 'a.txt': 'first\n' })
  await ada.call('commit_and_land')
  expect([repo.git('log', '--format=%s'), tree.head()]).toEqual(['Begin', repo.head()])
})

test("the relay's folder is adopted by task_start, and by a land with no session", async () => {
  const host = await testHost()
  const own = new TestRepo(path.join(host.repo.dir, '..', 'feature'))
  host.repo.git('worktree', 'add', '--quiet', '--detach', own.dir)
  const [ada, bo] = await host.agents('ada', 'bo')
  for (const agent of [ada, bo]) {
    await agent.client.close()
    await agent.connect(host.info.mcp_url, { [CWD_HEADER]: encodeURIComponent(own.dir) })
  }
  own.write({ 'src/a.txt': 'ada\n' })
  host.repo.write({ 'src/b.txt': 'the operator\n' })
  expect((await ada.try('commit_and_land', { paths: ['src/b.txt'] })).error.code).toBe('nothing_to_land')
  expect((await ada.call('commit_and_land', { message: 'Round' })).files_changed).toEqual(['src/a.txt'])
  expect((await bo.start('Elsewhere', { worktree: false })).worktree).toBeUndefined()
  expect((await bo.start('After a restart of the client')).worktree).toBe(own.dir)
  expect((await ada.call('who')).text).toContain("no longer your session's worktree")
})
