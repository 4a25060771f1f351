import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { byProject, manyRepos } from '../../../testing/many-repos'
import { TestRepo } from '../../../testing/sandbox'

test("odd names go through status, diff, add and commit under a user's odd settings", async () => {
  const { ada, box, lib } = await manyRepos()
  const settings =
    '[color]\nui = always\n[diff]\nexternal = false\nnoprefix = true\n[status]\nshowUntrackedFiles = no\n[user]\nuseConfigOnly = true\n'
  fs.writeFileSync(path.join(box.home, '.gitconfig'), settings)
  const names = ['*', '-n', ':é "漢" x']
  lib.write({ README: 'changed\n', other: '', ...Object.fromEntries(names.map((name) => [name, ''])) })
  expect(byProject(await ada.call('meta_git_diff', { project: 'lib' }), 'diff').lib).toContain(
    '+++ b/README\n@@ -1 +1 @@\n-lib\n+changed',
  )
  await ada.call('meta_git_add', { project: 'lib', files: names })
  expect(byProject(await ada.call('meta_git_status', { project: 'lib' }), 'files').lib).toEqual([
    ...names.map((name) => ({ path: name, status: 'added', staged: 'yes' })),
    { path: 'README', status: 'modified', staged: 'no' },
    { path: 'other', status: 'untracked', staged: 'no' },
  ])
  const committed = await ada.call('meta_git_commit', { message: '--amend' })
  expect(committed.summary).toEqual({ total: 4, succeeded: 1, failed: 0, skipped: 3 })
  expect(lib.git('log', '-1', '--format=%H %an %s')).toBe(`${byProject(committed, 'commit').lib} ada --amend`)
  expect((await ada.try('meta_git_commit', { project: 'lib', message: 'Again' })).text).toContain('nothing to commit')
})

test('reads leave the index alone', async () => {
  const { ada, lib } = await manyRepos()
  fs.utimesSync(path.join(lib.dir, 'README'), 1, 1)
  const index = () => fs.statSync(path.join(lib.dir, '.git/index')).ino
  const before = index()
  for (const tool of ['meta_git_status', 'meta_git_diff', 'meta_git_branch']) {
    await ada.call(tool, { tag: 'core' })
    expect(index(), tool).toBe(before)
  }
})

test('add stays inside its project, and takes in no other project', async () => {
  const { ada, root } = await manyRepos({ '.gitignore': '/web\n' })
  for (const files of [[], ['../api/README'], ['/etc/hosts']])
    expect((await ada.try('meta_git_add', { project: 'lib', files })).isError).toBe(true)
  root.write({ top: '' })
  await ada.call('meta_git_add', { project: '.' })
  expect(root.git('diff', '--cached', '--name-only')).toBe('top')
})

test('multi-commit gives each project its message, after checking every name', async () => {
  const { ada, lib, api } = await manyRepos()
  for (const repo of [lib, api]) repo.write({ README: 'x' })
  await ada.call('meta_git_add', { tag: 'back' })
  const commits = [
    { project: 'api', message: 'For api' },
    { project: 'lib', message: 'For lib' },
  ]
  const subjects = () => [lib, api].map((repo) => repo.git('log', '-1', '--format=%s'))
  for (const project of ['nope', 'api'])
    expect((await ada.try('meta_git_multi_commit', { commits: [...commits, { project, message: 'x' }] })).isError).toBe(
      true,
    )
  expect(subjects()).toEqual(['Begin', 'Begin'])
  await ada.call('meta_git_multi_commit', { commits })
  expect(subjects()).toEqual(['For lib', 'For api'])
})

test.each([
  ['checks: [{ name: unit, command: [npm, test], gate: true, projects: [lib] }]', 'has the gate "unit"'],
  ['review: { refs: [main] }', 'needs review'],
])('with "%s" a commit is refused on main, but not on another branch', async (settings, words) => {
  const { ada, lib } = await manyRepos({ 'swarmdeck.yaml': settings })
  lib.write({ README: 'x' })
  await ada.call('meta_git_add', { project: 'lib' })
  expect((await ada.try('meta_git_commit', { project: 'lib', message: 'x' })).error.message).toContain(words)
  await ada.call('meta_git_checkout', { branch: 'topic', create: true, tag: 'core' })
  await ada.call('meta_git_commit', { project: 'lib', message: 'x' })
  expect(lib.git('rev-list', '--count', 'main..topic')).toBe('1')
})

test('checkout takes only a branch, and a project that lacks it has failed', async () => {
  const { ada, lib } = await manyRepos()
  lib.git('branch', 'topic')
  lib.git('tag', 'v1')
  lib.write({ README: 'mine' })
  for (const branch of ['-', '--detach', '@{-1}', 'README', '.', 'v1'])
    expect((await ada.try('meta_git_checkout', { branch })).isError, branch).toBe(true)
  const answer = await ada.call('meta_git_checkout', { branch: 'topic', tag: 'back' })
  expect(byProject(answer, 'error')).toEqual({
    lib: undefined,
    api: expect.stringContaining('invalid reference: topic'),
  })
  expect(byProject(await ada.call('meta_git_branch', { tag: 'back' }), 'branch')).toEqual({ lib: 'topic', api: 'main' })
  expect(lib.read('README')).toBe('mine')
})

test.each([
  [undefined, '4'],
  [true, '3'],
])('fetch, pull with rebase %s, and push meet a remote that has moved', async (rebase, commits) => {
  const { ada, box, lib } = await manyRepos()
  const other = new TestRepo(path.join(box.root, 'other'))
  lib.git('clone', '--bare', '.', path.join(box.root, 'remote'))
  lib.git('clone', path.join(box.root, 'remote'), other.dir)
  lib.git('remote', 'add', 'origin', path.join(box.root, 'remote'))
  lib.git('push', '--set-upstream', 'origin', 'main')
  other.commit({ theirs: '' })
  other.git('push')
  lib.commit({ ours: '' })
  const tag = 'core'
  expect((await ada.try('meta_git_push', { tag })).text).toContain('rejected')
  await ada.call('meta_git_fetch', { tag })
  expect((await ada.call('meta_git_status', { tag })).results).toMatchObject([{ ahead: 1, behind: 1 }])
  expect((await ada.call('meta_query_repos', { query: 'unpushed:true and behind:true' })).projects).toMatchObject([
    { name: 'lib' },
  ])
  await ada.call('meta_git_pull', { tag, rebase })
  await ada.call('meta_git_push', { tag })
  other.git('fetch')
  expect(other.git('rev-list', '--count', 'origin/main')).toBe(commits)
})
