import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import type { CallRow } from '@shared/calls'
import { byProject, manyRepos, script } from '../../../testing/many-repos'
import { eventually } from '../../../testing/sandbox'

const atomic = (text: string, more = {}) => ({ command: script(text), atomic: true, ...more })

/** Runs `text` in `lib`, fails, and checks that `lib` is as it was. */
async function rolledBack(text: string, prepare?: (workspace: Awaited<ReturnType<typeof manyRepos>>) => void) {
  const workspace = await manyRepos()
  const { ada, lib } = workspace
  prepare?.(workspace)
  const state = () => lib.git('status', '--porcelain=v2', '--branch') + lib.git('status')
  const before = state()
  const { rollback } = await ada.try('meta_batch_execute', atomic(`${text}; exit 1`, { projects: ['lib'] }))
  expect(rollback.failed).toEqual([])
  expect(state()).toBe(before)
  lib.git('reflog', 'expire', '--expire=now', '--all')
  lib.git('gc', '--quiet', '--prune=now')
  return { lib, ...rollback.restored[0] }
}

test('it stops at the first failure, and puts back the projects that it reached', async () => {
  const { ada, web, api } = await manyRepos()
  const answer = await ada.try('meta_batch_execute', atomic('touch ran; test $p != lib'))
  expect(answer.error.code).toBe('batch_failed')
  expect(byProject(answer, 'success')).toEqual({ web: true, lib: false, api: false })
  expect(byProject(answer, 'skipped').api).toContain('Not reached')
  expect(answer.rollback.restored.map((one: { project: string }) => one.project)).toEqual(['web', 'lib'])
  expect([web, api].map((repo) => repo.git('status', '--porcelain'))).toEqual(['', ''])
  expect((await ada.call('meta_batch_execute', atomic('touch ran'))).rollback).toBeUndefined()
  expect(api.git('status', '--porcelain')).toBe('?? ran')
})

test('it starts nowhere if one project is not clean, whatever git is set to show', async () => {
  const { ada, web, api } = await manyRepos()
  api.git('config', 'status.showUntrackedFiles', 'no')
  api.write({ mine: '' })
  const answer = await ada.try('meta_batch_execute', atomic('touch ran'))
  expect(answer.error.message).toContain('api')
  expect([answer.rollback, web.git('status', '--porcelain')]).toEqual([undefined, ''])
})

test('what is taken away outlasts a gc, and git stash apply brings it back', async () => {
  const text =
    'echo 1 > README; git commit -qam one; echo 2 > README; git add .; echo 3 > README; mkdir -p a/b; echo 4 > "a/b/-é *"'
  const { lib, stash, replaced_commits } = await rolledBack(text)
  expect(fs.readdirSync(lib.dir)).toEqual(['.git', 'README'])
  expect(lib.git('stash', 'list')).toBe('')
  lib.git('reset', '--hard', replaced_commits[0])
  lib.git('stash', 'apply', '--index', stash)
  expect([lib.show('README'), lib.show('README', ''), lib.read('README'), lib.read('a/b/-é *')]).toEqual([
    '1\n',
    '2\n',
    '3\n',
    '4\n',
  ])
})

test.each(['merge', 'rebase', 'cherry-pick'])('a %s that stopped on a conflict is undone', async (verb) => {
  const { lib, stash } = await rolledBack(`git ${verb} side`, ({ lib }) => {
    lib.git('switch', '--quiet', '--create', 'side')
    lib.commit({ README: 'side\n' })
    lib.git('switch', '--quiet', 'main')
    lib.commit({ README: 'main\n' })
  })
  expect(lib.show('README', stash)).toContain('<<<<<<<')
})

test('files that were ignored before the batch stay, whatever it did to the rules', async () => {
  const text = 'git add -f .env; echo new > .gitignore; git commit -qam x; echo n > new'
  const { lib, stash } = await rolledBack(text, ({ lib }) => {
    lib.commit({ '.gitignore': '.env\ncache/\n', '.env': 'secret', 'cache/a': 'cached' })
  })
  expect([lib.read('.env'), lib.read('cache/a'), lib.show('new', `${stash}^3`)]).toEqual(['secret', 'cached', 'n\n'])
})

test('an ignored file that stands where a tracked one was is saved before it is overwritten', async () => {
  const text =
    'git rm -q README; echo README > .gitignore; git add .; git commit -qm x; mkdir README; echo kept > README/a'
  const { lib, stash } = await rolledBack(text)
  expect([lib.read('README'), lib.show('README/a', `${stash}^3`)]).toEqual(['lib\n', 'kept\n'])
})

test.each(['--assume-unchanged', '--skip-worktree'])('an earlier edit that %s hides stays', async (flag) => {
  const { lib } = await rolledBack('echo x > new; git add new; git commit -qm x', ({ lib }) => {
    lib.git('update-index', flag, 'README')
    lib.write({ README: 'mine\n' })
  })
  expect(lib.read('README')).toBe('mine\n')
})

test.each(['--assume-unchanged', '--skip-worktree'])('an edit that the batch hides with %s goes', async (flag) => {
  const { lib, stash } = await rolledBack(`git update-index ${flag} README; echo hidden > README`)
  expect([lib.read('README'), lib.show('README', stash)]).toEqual(['lib\n', 'hidden\n'])
  expect(lib.git('ls-files', '-v')).toContain('H README')
})

test.runIf(process.platform === 'linux')('a new file whose name is not UTF-8 is taken away too', async () => {
  const { lib } = await rolledBack(String.raw`name=$(printf 'caf\351'); mkdir $name; echo x > $name/$name`)
  expect(fs.readdirSync(lib.dir)).toEqual(['.git', 'README'])
})

test('a branch that was left and deleted comes back', async () => {
  const { stash } = await rolledBack('git switch -qc other; git branch -D main')
  expect(stash).toBeNull()
})

test('a detached HEAD, and a repository with no commit, are put back too', async () => {
  const commit = 'echo x > new; git add .; git commit -qm x; echo y > more'
  const detached = await rolledBack(commit, ({ lib }) => lib.git('switch', '--quiet', '--detach'))
  expect(detached.lib.show('new', detached.replaced_commits[0])).toBe('x\n')
  const unborn = await rolledBack(commit, ({ lib }) => lib.git('switch', '--quiet', '--orphan', 'fresh'))
  expect(unborn.lib.show('more', `${unborn.stash}^3`)).toBe('y\n')
})

test.each([
  ['git init -q inner', '"inner/" is a git repository'],
  ['touch .git/index.lock', 'index.lock'],
  ['rm -rf .git', 'no longer a git repository'],
])('after "%s" the project is left as it is, and the others are put back', async (text, words) => {
  const { ada, root, web, lib } = await manyRepos()
  root.write({ mine: 'mine' })
  const { rollback } = await ada.try(
    'meta_batch_execute',
    atomic(`echo x > README; test $p = web || { ${text}; false; }`),
  )
  expect(rollback).toMatchObject({
    status: 'failed',
    failed: [{ project: 'lib', error: expect.stringContaining(words) }],
  })
  expect([web.read('README'), lib.read('README'), root.read('mine')]).toEqual(['web\n', 'x\n', 'mine'])
})

test('others wait for the batch, and a cancel leaves its rollback in the journal', async () => {
  const { ada, host, web, api } = await manyRepos()
  const bo = await host.agent('bo')
  const cancel = new AbortController()
  const text = `trap 'exit 0' TERM; echo x > README; test $p != api || { sleep 600 & wait; }`
  ada.try('meta_batch_execute', atomic(text), cancel.signal).catch(() => {})
  await eventually(() => api.read('README') === 'x\n')
  const [batch] = host.core.calls.liveOf('ada')
  expect(await host.operator.request('batches.interrupted', {})).toEqual([])
  const later = bo.call('meta_exec', { project: 'web', command: ['cp', 'README', 'copy'] })
  await eventually(() => [...host.core.calls.liveOf('bo')][0]?.row.waiting_for === 'an atomic batch by ada in web')
  cancel.abort()
  await later
  expect(web.read('copy')).toBe('web\n')
  await batch!.ended
  const { status, result } = await host.operator.request('calls.get', { id: batch!.id })
  const restored = ['web', 'lib', 'api'].map((project) => ({ project, stash: expect.any(String) }))
  expect({ status, result }).toMatchObject({ status: 'cancelled', result: { rollback: { restored } } })
})

test.each(['its client', 'the operator', 'a shutdown'])(
  'a batch that %s ends before its last project is rolled back',
  async (how) => {
    const { ada, host, web, lib, api } = await manyRepos()
    const cancel = new AbortController()
    ada.try('meta_batch_execute', atomic('echo x > README; test $p = web || sleep 600'), cancel.signal).catch(() => {})
    await eventually(() => lib.read('README') === 'x\n')
    const [{ id }] = (await host.operator.request('calls.list', { filter: 'tool:meta_batch_execute' })).calls as [
      CallRow,
    ]
    if (how === 'its client') cancel.abort()
    else if (how === 'the operator') await host.operator.request('calls.cancel', { id })
    else await host.restart()
    const details = () => host.operator.request('calls.get', { id })
    await eventually(async () => (await details()).status === 'cancelled')
    expect((await details()).result).toMatchObject({
      rollback: { status: 'success', restored: [{ project: 'web' }, { project: 'lib' }] },
      results: [{ success: true }, { success: false }, { skipped: expect.stringContaining('Not started') }],
    })
    expect([web, lib, api].map((repo) => repo.git('status', '--porcelain'))).toEqual(['', '', ''])
    expect(await host.operator.request('batches.interrupted', {})).toEqual([])
  },
)

test('a batch that times out is rolled back, wherever the deadline finds it', async () => {
  const { ada, host, web, lib } = await manyRepos()
  const text = 'echo x > README; test $p = web || sleep 600'
  for (const timeout_s of [0.01, 0.04, 0.08, 0.15, 1]) {
    expect((await ada.try('meta_batch_execute', atomic(text, { timeout_s }))).error.code).toBe('cancelled')
    expect([web.read('README'), lib.read('README')]).toEqual(['web\n', 'lib\n'])
    expect(await host.operator.request('batches.interrupted', {})).toEqual([])
  }
})

test('a land waits for an atomic batch, and its rollback does not take the land away', async () => {
  const { ada, web, box } = await manyRepos()
  const [reached, go] = ['reached', 'go'].map((name) => path.join(box.home, name))
  const command = script(
    `touch new; [ $p = web ] && exit; touch '${reached}'; until [ -e '${go}' ]; do sleep 0.05; done; false`,
  )
  const batch = ada.try('meta_batch_execute', { command, atomic: true })
  await eventually(() => fs.existsSync(reached))
  const { changeset, waiting_for } = await ada.land({ 'web/page': 'hello\n' })
  expect(waiting_for).toBe('checkout')
  fs.writeFileSync(go, '')
  expect((await batch).rollback.status).toBe('success')
  expect((await ada.call('changeset_status', { changeset, wait_s: 45 })).status).toBe('landed')
  expect([web.read('page'), web.git('status', '--porcelain')]).toEqual(['hello\n', ''])
})
