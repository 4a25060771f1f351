import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { byProject, manyRepos, script } from '../../../testing/many-repos'
import { eventually } from '../../../testing/sandbox'

test('filters choose projects in manifest order, and a wrong one runs nothing', async () => {
  const { ada, lib } = await manyRepos()
  const reached = async (filter: object, tool = 'meta_exec') =>
    Object.keys(byProject(await ada.call(tool, { command: ['true'], ...filter }), 'success'))
  expect(await reached({})).toEqual(['.', 'web', 'lib', 'api'])
  expect(await reached({}, 'meta_batch_execute')).toEqual(['web', 'lib', 'api'])
  expect(await reached({ tag: ' core, front ' })).toEqual(['web', 'lib'])
  expect(await reached({ tag: ' ', project: '.' })).toEqual(['.'])
  expect(await reached({ projects: ['api', 'web', 'api'] })).toEqual(['web', 'api'])
  expect((await ada.call('meta_exec', { command: ['true'], tag: 'none' })).text).toContain('No project was selected')
  for (const filter of [
    { projects: ['lib', 'nope'] },
    { projects: [] },
    { project: './lib' },
    { project: 'lib', tag: 'back' },
  ])
    expect((await ada.try('meta_exec', { command: ['touch', 'ran'], ...filter })).isError).toBe(true)
  expect(lib.git('status', '--porcelain')).toBe('')
})

test('projects run side by side', async () => {
  const { ada, box } = await manyRepos()
  const meet = `cd '${box.home}'; touch $p; until [ -e web -a -e lib -a -e api ]; do sleep 0.05; done`
  expect((await ada.call('meta_batch_execute', { command: script(meet) })).summary.succeeded).toBe(3)
})

test('a project that is not cloned is skipped, one outside is refused, and only failing everywhere is an error', async () => {
  const { ada, box, web, lib } = await manyRepos()
  const outside = box.repo('outside', { README: '' })
  for (const repo of [web, lib]) fs.rmSync(repo.dir, { recursive: true })
  fs.symlinkSync(outside.dir, lib.dir)
  const answer = await ada.call('meta_batch_execute', { command: ['touch', 'ran'] })
  expect(answer.summary).toEqual({ total: 3, succeeded: 1, failed: 1, skipped: 1 })
  expect(byProject(answer, 'skipped').web).toContain('not cloned')
  expect(byProject(answer, 'error').lib).toContain('outside the workspace')
  expect(outside.git('status', '--porcelain')).toBe('')
  const failed = await ada.try('meta_exec', { project: 'api', command: script('echo why >&2; exit 3') })
  expect(failed).toMatchObject({ isError: true, results: [{ success: false, exit_code: 3, stderr: 'why\n' }] })
})

test('a deadline cancels the call, which keeps what it had done', async () => {
  const { ada, host } = await manyRepos()
  const answer = await ada.try('meta_exec', { project: 'lib', command: ['sleep', '600'], timeout_s: 0.2 })
  expect(answer.error).toMatchObject({ code: 'cancelled', message: 'It timed out after 0.2 s.' })
  expect(byProject(answer, 'success')).toEqual({ lib: false })
  expect(host.core.calls.liveCount).toBe(0)
})

test('a pause holds commands but not reads', async () => {
  const { ada, host, lib } = await manyRepos()
  await host.operator.request('pause.set', { paused: true })
  const held = ada.call('meta_exec', { project: 'lib', command: ['touch', 'ran'] })
  await eventually(() => [...host.core.calls.liveOf('ada')].some((call) => call.row.status === 'waiting'))
  expect(byProject(await ada.call('meta_git_status', { project: 'lib' }), 'dirty')).toEqual({ lib: false })
  await host.operator.request('pause.set', { paused: false })
  await held
  expect(fs.existsSync(path.join(lib.dir, 'ran'))).toBe(true)
})

test('builds run after what they need, and not at all if that failed', async () => {
  const { ada, root, web, lib, api } = await manyRepos()
  for (const [name, repo] of Object.entries({ web, lib, api }))
    repo.write({ Makefile: `build:\n\techo ${name} >> ../order\n\ttest ! -e broken\n` })
  expect(byProject(await ada.call('meta_build'), 'skipped')['.']).toContain('No build system')
  expect(root.read('order')).toBe('lib\napi\nweb\n')
  lib.write({ broken: '' })
  const answer = await ada.try('meta_build', { projects: ['web', 'lib'] })
  expect(byProject(answer, 'skipped')).toEqual({ web: 'It needs lib, which failed.', lib: undefined })
  expect((await ada.call('meta_clean')).summary.skipped).toBe(3)
})

test("an agent with a worktree commits there, and the user's edits in other projects are left alone", async () => {
  const { ada, lib, web } = await manyRepos()
  const { worktree } = await ada.start('Restyle the page', { worktree: true, projects: ['web'] })
  fs.writeFileSync(path.join(worktree, 'README'), 'by ada\n')
  lib.write({ README: 'by the user\n' })
  expect(byProject(await ada.call('meta_git_status'), 'dirty')).toMatchObject({ web: true, lib: true })
  expect(byProject(await ada.call('meta_git_add'), 'skipped').lib).toContain('not in your worktree')
  expect((await ada.call('meta_git_commit', { message: 'Restyle' })).summary.succeeded).toBe(1)
  expect([lib.git('diff', '--name-only'), web.read('README')]).toEqual(['README', 'web\n'])
  expect(byProject(await ada.call('meta_exec', { command: ['true'], project: 'lib' }), 'cwd').lib).toBe(lib.dir)
})

test('an agent with several sessions names the one whose worktree it means', async () => {
  const { ada, web } = await manyRepos()
  const first = await ada.start('Restyle the page', { worktree: true, projects: ['web'] })
  const second = await ada.start('Count the visitors')
  const exec = (session?: string) => ada.try('meta_exec', { command: ['true'], project: 'web', session })
  expect((await exec()).error.code).toBe('session_required')
  expect(byProject(await exec(first.session), 'cwd').web).toBe(first.worktree)
  expect(byProject(await exec(second.session), 'cwd').web).toBe(web.dir)
  await ada.call('meta_list_projects')
})
