import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { beforeGit, gitCommandsFromNow, readsEveryFile } from '../../../testing/git-trace'
import { hookedHost } from '../../../testing/hooked-agent'
import { serveWorkspace, type TestAgent, type TestHost, testHost } from '../../../testing/host'
import { makeRepo } from '../../../testing/repo'
import { rows, sandbox } from '../../../testing/sandbox'
import { landPast, silenceWatcher, startInWorktree } from '../../../testing/worktree'

const overlapsOf = async (agent: TestAgent) => (await agent.call('overlaps')).overlaps
const changedBy = async (host: TestHost, agent: string) =>
  (await host.operator.request('sessions.list', { agent })).flatMap((session) => session.changed)

test("edits and commits become the session's paths, ignored files aside, and go when undone", async () => {
  const host = await testHost({ files: { '.gitignore': '*.log\n' } })
  const tree = await startInWorktree(await host.agent('ada'), 'Round')
  tree.commit({ 'src/a.txt': 'committed\n' })
  tree.write({ 'deep/er/é [1].txt': 'new\n', 'noise.log': 'x' })
  tree.git('mv', 'src/b.txt', 'src/moved.txt')
  const all = ['deep/er/é [1].txt', 'src/a.txt', 'src/b.txt', 'src/moved.txt']
  await expect.poll(() => changedBy(host, 'ada')).toEqual(all)
  const { diff } = await host.operator.request('sessions.diff', { session: tree.session, path: 'src/a.txt' })
  expect(diff.match(/^\+.*/gm)).toEqual(['+++ b/src/a.txt', '+committed'])
  tree.git('reset', '--quiet', '--hard', 'HEAD~1')
  await expect.poll(() => changedBy(host, 'ada')).toEqual(['deep/er/é [1].txt'])
})

test('what the watcher tells of is read with no scan, and a change of the rules or the index with one', async () => {
  const host = await testHost({ files: { '.gitignore': '*.log\n*.tmp\n' } })
  const tree = await startInWorktree(await host.agent('ada'), 'Round')
  const shows = (...files: string[]) => expect.poll(() => changedBy(host, 'ada')).toEqual(files)
  tree.write({ 'a.log': '', 'b.tmp': '', 'first.txt': '' })
  await shows('first.txt')
  tree.write({ 'second.txt': '' })
  await shows('first.txt', 'second.txt')

  const commands = gitCommandsFromNow()
  for (const file of ['first.txt', 'second.txt']) fs.rmSync(path.join(tree.dir, file))
  fs.renameSync(path.join(tree.dir, 'docs'), path.join(tree.dir, 'manual'))
  tree.write({ docs: 'a file now\n', 'src/a.txt': 'edited\n' })
  await shows('docs', 'docs/c.txt', 'manual/c.txt', 'src/a.txt')
  expect(commands().flat()).toContain('status')
  expect(commands().filter(readsEveryFile)).toEqual([])

  tree.write({ '.gitignore': '*.tmp\n' })
  await shows('.gitignore', 'a.log', 'docs', 'docs/c.txt', 'manual/c.txt', 'src/a.txt')
  tree.git('add', '--force', 'b.tmp')
  tree.write({ 'src/a.txt': rows() })
  await shows('.gitignore', 'a.log', 'b.tmp', 'docs', 'docs/c.txt', 'manual/c.txt')
})

/** A worktree whose first scan is over, so that only what the watcher names is read. */
async function watchedWorktree() {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  const shows = (...files: unknown[]) => expect.poll(() => changedBy(host, 'ada')).toEqual(files)
  tree.write({ 'first.txt': '' })
  await shows('first.txt')
  fs.rmSync(path.join(tree.dir, 'first.txt'))
  await shows()
  return { host, ada, tree, shows }
}

test.runIf(process.platform === 'linux')('the edit of a file whose name is not UTF-8 is seen', async () => {
  const { tree, shows } = await watchedWorktree()
  fs.writeFileSync(Buffer.concat([Buffer.from(`${tree.dir}/caf`), Buffer.of(0xe9)]), '')
  await shows('caf\u{10fee9}')
})

test.runIf(process.platform === 'linux')('a path that cannot be read hides no other edit', async () => {
  const { tree, shows } = await watchedWorktree()
  // The folder can be watched, and the path of the folder in it is too long for the system.
  let deep = tree.dir
  while (deep.length < 3850) deep = path.join(deep, 'd'.repeat(200))
  fs.mkdirSync(deep, { recursive: true })
  fs.writeFileSync(path.join(deep, 'x'), '')
  await shows(expect.stringMatching(/x$/))
  execFileSync('sh', ['-c', `mkdir ${'e'.repeat(250)}; rmdir e*; rm x`], { cwd: deep })
  tree.write({ 'src/a.txt': 'edited\n' })
  await shows('src/a.txt')
})

test('a file that is put back while its land waits is an edit once that has landed', async () => {
  const { host, ada, tree, shows } = await watchedWorktree()
  await host.operator.request('pause.set', { paused: true })
  tree.write({ 'src/a.txt': 'ada\n', 'new.txt': 'new\n' })
  const { changeset } = await ada.call('commit_and_land', { message: 'Round' })
  await shows('new.txt', 'src/a.txt')
  tree.write({ 'src/a.txt': rows() })
  fs.rmSync(path.join(tree.dir, 'new.txt'))
  // The list of sessions would count the files of the changeset too.
  const edited = () => host.core.events.after(0, 10_000).findLast(({ data }) => data.changed)?.data.changed
  await expect.poll(edited).toEqual([])
  await host.operator.request('pause.set', { paused: false })
  expect((await ada.call('changeset_status', { changeset, wait_s: 20 })).status).toBe('landed')
  await expect.poll(edited).toEqual(['new.txt', 'src/a.txt'])
})

test("one project's edits count while git still looks at the next project", async () => {
  const box = sandbox()
  const root = box.repo('work', { '.meta.yaml': 'projects:\n  api: {}\n' })
  makeRepo(path.join(root.dir, 'api'), { 'a.txt': rows() })
  const host = await serveWorkspace(root.dir)
  const tree = await startInWorktree(await host.agent('ada'), 'Round')
  tree.write({ 'first.txt': '', 'api/b.txt': '' })
  await expect.poll(() => changedBy(host, 'ada')).toEqual(['api/b.txt', 'first.txt'])
  fs.rmSync(path.join(tree.dir, 'api/b.txt'))
  await expect.poll(() => changedBy(host, 'ada')).toEqual(['first.txt'])

  const hold = path.join(tree.dir, 'api', 'hold')
  onTestFinished(() => fs.rmSync(hold))
  beforeGit(box, '*status*', 'while [ -e hold ]; do sleep 0.05; done')
  fs.renameSync(path.join(tree.dir, 'first.txt'), path.join(tree.dir, 'second.txt'))
  fs.writeFileSync(hold, '')
  await expect.poll(() => changedBy(host, 'ada')).toEqual(['second.txt'])
})

test("an agent's own edit has git look at that file alone, and only until it is listed", async () => {
  silenceWatcher()
  const host = await hookedHost({ '.gitignore': '*.log\n' })
  const ada = await host.launch()
  await ada.run('ls')
  fs.writeFileSync(path.join(ada.dir, 'unreported.txt'), 'new\n')
  await ada.edit('noise.log', 'x')
  await ada.edit('src/a.txt', rows({}))
  await ada.edit('deep/é [1].txt', 'new\n')
  expect(await changedBy(host, ada.name)).toEqual(['deep/é [1].txt'])

  const commands = gitCommandsFromNow()
  await ada.edit('deep/é [1].txt', 'newer\n')
  expect(commands().flat()).not.toContain('status')
})

test('a land is stopped by edits that the watcher has not told of', async () => {
  silenceWatcher()
  const host = await testHost()
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  const tree = await startInWorktree(ada, 'Round')
  expect((await cy.land({ 'docs/c.txt': 'cy\n' })).status).toBe('landed')
  tree.write({ 'src/a.txt': rows({ 1: 'ada' }) })
  fs.rmSync(path.join(host.repo.dir, 'src/b.txt'))
  expect((await bo.land({ 'src/a.txt': rows({ 1: 'bo' }) })).stopped_by).toMatchObject([
    { agent: 'ada', level: 'conflict' },
  ])
  expect((await cy.land({ 'src/b.txt': 'cy\n' })).stopped_by).toMatchObject([{ agent: 'checkout' }])
})

test("the operator's edits are a session of `checkout` until they are committed", async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  tree.write({ 'src/a.txt': rows({ 4: 'ada' }) })
  host.repo.write({ 'src/a.txt': rows({ 4: 'operator' }) })
  await expect.poll(() => overlapsOf(ada)).toMatchObject([{ agent: 'checkout', level: 'conflict' }])
  const [guest] = await host.operator.request('sessions.list', { agent: 'checkout' })
  expect((await host.operator.request('sessions.diff', { session: guest!.session })).diff).toContain('+operator')
  host.repo.git('commit', '--quiet', '--all', '--message', 'Mine')
  await expect.poll(() => overlapsOf(ada)).toMatchObject([{ level: 'landed' }])
  host.repo.git('reset', '--quiet', '--soft', 'HEAD~1')
  await expect.poll(() => changedBy(host, 'checkout')).toEqual(['src/a.txt'])
  await ada.call('task_end')
  await (await host.agent('cy')).call('commit_and_land', { paths: ['src/a.txt'] })
  await expect.poll(() => changedBy(host, 'checkout')).toEqual([])
})

test("what lands write is never taken for the operator's edits, and costs no git status", async () => {
  const host = await testHost()
  host.repo.write({ 'notes.txt': 'mine\n' })
  await expect.poll(() => changedBy(host, 'checkout')).toEqual(['notes.txt'])
  const agents = await host.agents('ada', 'bo', 'cy')
  const commands = gitCommandsFromNow()
  await Promise.all(
    agents.map(async (agent) => {
      for (let round = 0; round < 8; round++)
        expect((await agent.land({ [`src/${agent.name}.txt`]: `${round}\n` })).status).toBe('landed')
    }),
  )
  expect(commands().flat()).toContain('fast-import')
  expect(commands().flat()).not.toContain('status')
  const told = host.core.events.after(0, 10_000).filter(({ actor }) => actor === 'checkout')
  expect(told.map(({ data }) => data.changed)).toEqual([['notes.txt']])
})

test('a conflict names its lines on each side, is an event, and goes with the edit', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const [mine, theirs] = [await startInWorktree(ada, 'Round'), await startInWorktree(bo, 'Rename')]
  const news = () =>
    host.core.events
      .after(0, 1000)
      .filter(({ kind }) => kind === 'overlap.changed')
      .at(-1)?.data.conflict
  mine.write({ 'src/a.txt': rows({ 10: 'ada', 11: 'ada' }) })
  theirs.write({ 'src/a.txt': rows({ 1: 'one\ntwo\nthree', 10: 'bo', 11: 'bo' }) })
  await expect.poll(news).toBe(true)
  expect(await overlapsOf(ada)).toMatchObject([{ level: 'conflict', lines: [{ from: 10, to: 11 }] }])
  expect(await overlapsOf(bo)).toMatchObject([{ level: 'conflict', lines: [{ from: 12, to: 13 }] }])
  mine.write({ 'src/a.txt': rows({ 18: 'ada' }) })
  await expect.poll(news).toBe(false)
  expect(await overlapsOf(bo)).toMatchObject([{ level: 'same_file' }])
  fs.rmSync(path.join(mine.dir, 'src/a.txt'))
  await expect.poll(news).toBe(true)
})

test('a conflict with what landed between two bases, or of line ends alone, is not one between the sessions', async () => {
  const host = await testHost({ files: { '.gitattributes': 'src/a.txt text eol=crlf\n' } })
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  const crlf = (text: string) => text.replaceAll('\n', '\r\n')
  const old = await startInWorktree(ada, 'Round')
  const between = await startInWorktree(cy, 'Log')
  between.write({ 'src/a.txt': crlf(rows({ 5: 'cy' })) })
  await landPast(cy, { done: true })
  const fresh = await startInWorktree(bo, 'Rename')
  old.write({ 'src/a.txt': crlf(rows({ 5: 'ada' })) })
  fresh.write({ 'src/a.txt': crlf(rows({ 5: 'cy', 20: 'bo' })) })
  await expect.poll(() => overlapsOf(bo)).toMatchObject([{ agent: 'ada', level: 'same_file' }])
  expect(await overlapsOf(ada)).toMatchObject([{ level: 'landed' }, { agent: 'bo', level: 'same_file' }])
})

test('overlaps lists edits that were written a moment ago', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const mine = await startInWorktree(ada, 'Round invoice totals')
  const theirs = await startInWorktree(bo, 'Rename the logger', { paths: ['docs'] })
  mine.write({ 'src/a.txt': rows({ 3: 'ada' }) })
  theirs.write({ 'src/a.txt': rows({ 3: 'bo' }) })
  expect((await ada.call('overlaps')).overlaps).toMatchObject([{ level: 'conflict', agent: 'bo' }])
})
