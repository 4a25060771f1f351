import { execFile } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { serveWorkspace, testHost } from '../testing/host'
import { rows, sandbox } from '../testing/sandbox'
import { landPast, startInWorktree } from '../testing/worktree'

test("the user's commits never meet a lock while status is read without a break", async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const script = 'for n in $(seq 20); do echo $n > src/a.txt; touch src/b.txt; git commit -qam $n || exit; done'
  const done = new AbortController()
  const committing = promisify(execFile)('sh', ['-c', script], { cwd: host.repo.dir }).finally(() => done.abort())
  const read = async () => {
    while (!done.signal.aborted) await ada.call('meta_git_status')
  }
  await Promise.all([committing, read(), read()])
  expect(host.repo.git('rev-list', '--count', 'main')).toBe('21')
})

/** The gate does it, once, so that it falls between the build and the publish. */
test.each([
  ['resets', 'reset -q --hard HEAD~1', ['main', false, true]],
  ['switches away from', 'switch -q -c side', ['side', true, false]],
])('when the user %s the target during a land, it is built again', async (_, command, expected) => {
  const box = sandbox()
  const repo = box.repo('shop', { 'a.txt': rows() })
  const once = `mkdir ${box.root}/done && git -C ${repo.dir} ${command}; true`
  repo.commit({ 'swarmdeck.yaml': `checks:\n  - { name: hand, gate: true, command: [sh, -c, "${once}"] }\n` })
  repo.commit({ 'last.txt': 'last\n' })
  const ada = await (await serveWorkspace(repo.dir)).agent('ada')
  expect((await ada.land({ 'new.txt': 'new\n' })).status).toBe('landed')
  const onMain = repo.git('ls-tree', '--name-only', 'main').split('\n')
  const isOnDisk = fs.existsSync(path.join(repo.dir, 'new.txt'))
  expect([repo.git('branch', '--show-current'), onMain.includes('last.txt'), isOnDisk]).toEqual(expected)
  expect([onMain.includes('new.txt'), repo.git('status', '--porcelain')]).toEqual([true, ''])
})

test('through a symbolic link and with core.autocrlf, lands store what git add would', async () => {
  const box = sandbox()
  const repo = box.repo('My Projects (old)/shop', { 'a.txt': 'a\n' })
  repo.git('config', 'core.autocrlf', 'true')
  fs.symlinkSync(repo.dir, path.join(box.root, 'link'))
  const [ada, bo] = await (await serveWorkspace(path.join(box.root, 'link'))).agents('ada', 'bo')
  await ada.land({ 'sent.txt': 'one\r\ntwo\r\n' })
  ;(await startInWorktree(bo, 'Write')).write({ 'written.txt': 'one\r\ntwo\r\n' })
  await landPast(bo)
  for (const file of ['sent.txt', 'written.txt'])
    expect([repo.show(file), repo.read(file)]).toEqual(['one\ntwo\n', 'one\r\ntwo\r\n'])
  expect(repo.git('status', '--porcelain')).toBe('')
})
