import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { beforeGit, gitCommandsFromNow, readsEveryFile } from '../../testing/git-trace'
import { testHost } from '../../testing/host'
import { makeRepo } from '../../testing/repo'
import { rows } from '../../testing/sandbox'
import { silenceWatcher, startInWorktree } from '../../testing/worktree'

async function scene(files?: Record<string, string>) {
  silenceWatcher()
  const host = await testHost({ files })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round totals')
  await ada.call('overlaps')
  return { host, repo: host.repo, ada, tree }
}

test.each([
  ['is at its head', {}],
  ['has moved on', { 'src/b.txt': 'theirs\n', 'new/deep/n.txt': 'new\n' }],
])('a land from a worktree whose target %s looks at every file once', async (_, files) => {
  const { host, repo, ada, tree } = await scene()
  if (Object.keys(files).length > 0) repo.commit(files)
  tree.write({ 'src/a.txt': rows({ 1: 'ada' }) })
  const commands = gitCommandsFromNow()
  expect((await ada.call('commit_and_land')).status).toBe('landed')

  const verbs = commands().map(([verb]) => verb)
  expect(verbs).not.toContain('write-tree')
  expect(
    commands()
      .filter(readsEveryFile)
      .map(([verb]) => verb),
  ).toEqual(['add'])
  expect(verbs).not.toContain('status')
  expect(verbs.filter((verb) => verb === 'ls-files').length).toBeLessThan(2)
  expect([tree.head(), tree.git('diff-index', 'HEAD'), tree.git('status', '--porcelain')]).toEqual([
    repo.head(),
    '',
    '',
  ])
  expect(await host.operator.request('sessions.list', { agent: 'ada' })).toMatchObject([{ changed: [] }])
})

test('a sync writes what arrives as git would check it out, and keeps the edits beside it', async () => {
  const { repo, ada, tree } = await scene({ '.gitattributes': '*.bat text eol=crlf\n' })
  tree.write({ 'src/a.txt': 'mine\n', 'mine.txt': 'mine\n' })
  fs.chmodSync(path.join(repo.dir, 'src/b.txt'), 0o755)
  repo.commit({ 'run.bat': 'one\r\n' })
  const commands = gitCommandsFromNow()
  await ada.call('task_sync')
  expect(commands().flat()).not.toContain('merge-tree')
  expect([tree.head(), tree.read('run.bat')]).toEqual([repo.head(), 'one\r\n'])
  expect(tree.git('status', '--porcelain')).toBe(' M src/a.txt\n?? mine.txt')
})

test("a file that arrives in a folder that the agent has moved is a merge's business", async () => {
  const { repo, ada, tree } = await scene()
  fs.renameSync(path.join(tree.dir, 'src'), path.join(tree.dir, 'lib'))
  repo.commit({ 'src/new.txt': 'new\n' })
  expect((await ada.call('task_sync')).conflicts).toHaveLength(1)
})

test('files that were written before HEAD could follow are put back, and the landed work stays', async () => {
  const { repo, ada, tree } = await scene()
  repo.commit({ 'src/b.txt': 'theirs\n', 'new.txt': 'new\n' })
  tree.write({ 'src/a.txt': 'ada\n' })
  fs.writeFileSync(path.join(tree.git('rev-parse', '--absolute-git-dir'), 'HEAD.lock'), '')
  expect((await ada.call('commit_and_land')).status).toBe('landed')
  const differing = tree.git('diff', '--name-only', 'HEAD', '--', 'src')
  expect([differing, fs.existsSync(path.join(tree.dir, 'new.txt'))]).toEqual(['src/a.txt', false])
})

test.each(['src/b.txt', 'new.txt'])('an edit of %s that is made while git starts to write it is kept', async (file) => {
  const { host, repo, ada, tree } = await scene()
  repo.commit({ 'src/b.txt': 'theirs\n', 'new.txt': 'theirs\n' })
  beforeGit(host.box, '*checkout-index*|*read-tree*', `grep -qs mine ${file} || echo mine > ${file}`)
  expect((await ada.call('task_sync')).conflicts).toHaveLength(1)
  expect(tree.read(file)).toContain('mine\n')
})

test('a sync writes no file into a repository inside the worktree', async () => {
  const { repo, ada, tree } = await scene()
  const inner = makeRepo(path.join(tree.dir, 'vendor'), { 'own.txt': 'own\n' })
  repo.commit({ 'vendor/new.txt': 'new\n' })
  expect((await ada.try('task_sync')).error).toMatchObject({ code: 'would_not_merge' })
  expect(inner.git('status', '--porcelain')).toBe('')
})

test('a file that arrives outside a sparse checkout follows the attributes of the folders that are left out', async () => {
  const { repo, ada, tree } = await scene({ 'docs/.gitattributes': '*.bat text eol=crlf\n' })
  tree.git('sparse-checkout', 'set', 'src')
  repo.commit({ 'docs/new/run.bat': 'one\r\n' })
  await ada.call('task_sync')
  expect(tree.read('docs/new/run.bat')).toBe('one\r\n')
})

test('a file that arrives keeps its skip-worktree mark', async () => {
  const { repo, ada, tree } = await scene()
  tree.git('update-index', '--skip-worktree', 'src/b.txt')
  repo.commit({ 'src/b.txt': 'theirs\n' })
  await ada.call('task_sync')
  expect([tree.read('src/b.txt'), tree.git('ls-files', '-v', 'src/b.txt')]).toEqual(['theirs\n', 'S src/b.txt'])
})
