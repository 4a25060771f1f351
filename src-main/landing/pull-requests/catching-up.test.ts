import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { rows, writePrograms } from '../../testing/sandbox'
import { landAnyway, newsFor, startInWorktree, team } from '../../testing/team'

const BOTH = rows({ 3: 'both', 20: 'colleague' })

/** ada's branch is pushed, and then a colleague changes the same line on main, and more. */
async function conflicted({ worktree = true } = {}) {
  const world = await team()
  const { remote, ada, push } = world
  const tree = await startInWorktree(ada, 'Round the totals', { task_key: 'BILL-42', worktree })
  const files = { 'a.txt': rows({ 3: 'ada' }), 'own.txt': 'ada\n' }
  if (worktree) tree.write(files)
  const { target_ref: branch } = await (worktree ? ada.call('commit_and_land') : ada.land(files, { done: false }))
  const pushed = remote.head(branch)
  push({ 'a.txt': rows({ 3: 'colleague', 20: 'colleague' }), 'new.txt': 'colleague\n' })
  /** The branch has grown, holds main, and differs from it in these files alone. */
  const expectMergeable = (...changed: string[]) => {
    for (const ancestor of [pushed, 'main']) remote.git('merge-base', '--is-ancestor', ancestor, branch)
    expect(remote.git('diff', '--name-only', 'main', branch).split('\n')).toEqual(changed)
    expect(remote.git('log', '--format=%s', branch)).not.toContain('has not landed')
  }
  return { ...world, tree, branch, expectMergeable }
}

const WAYS = {
  async task_sync({ ada, tree }) {
    const { conflicts } = await ada.call('task_sync', { from_target: true })
    expect(conflicts).toMatchObject([{ path: 'a.txt', hunks: [{ ours: 'colleague\n', theirs: 'ada\n' }] }])
    expect((await ada.try('commit_and_land')).error.code).toBe('conflict_markers')
    tree.write({ 'a.txt': BOTH })
  },
  merge({ tree }) {
    tree.git('fetch', '--quiet')
    expect(() => tree.git('merge', 'origin/main')).toThrow('merge')
    tree.commit({ 'a.txt': BOTH })
  },
  rebase({ tree }) {
    tree.git('fetch', '--quiet')
    expect(() => tree.git('rebase', 'origin/main')).toThrow('could not apply')
    tree.commit({ 'a.txt': BOTH })
    tree.git('rebase', '--continue')
  },
}

test.each(Object.keys(WAYS))(
  'after a %s, neither a sync nor a restart loses the merge, which lands as one commit',
  async (way) => {
    const world = await conflicted()
    const { remote, host, ada, tree, branch, expectMergeable } = world
    await WAYS[way](world)
    expect((await ada.call('task_sync')).conflicts).toEqual([])
    await host.restart()
    expect([tree.read('a.txt'), tree.read('new.txt')]).toEqual([BOTH, 'colleague\n'])
    expect(await landAnyway(ada, { message: 'Merge main' })).toMatchObject({
      status: 'landed',
      files_changed: ['a.txt'],
    })
    expectMergeable('a.txt', 'own.txt')
    expect([remote.show('a.txt', branch), remote.head(`${branch}^2`)]).toEqual([BOTH, remote.head()])
    expect([tree.head(), tree.git('status', '--porcelain')]).toEqual([remote.head(branch), ''])
  },
)

test('a repeated sync names the files that are still marked, also after the first was cancelled halfway', async () => {
  const { host, ada, tree, expectMergeable } = await conflicted()
  const [reached, go] = ['reached', 'go'].map((name) => path.join(tree.git('rev-parse', '--absolute-git-dir'), name))
  const wait = `touch '${reached}'; until test -e '${go}'; do sleep 0.05; done; cat`
  tree.git('config', 'filter.slow.smudge', wait)
  const info = path.resolve(tree.dir, tree.git('rev-parse', '--git-common-dir'), 'info')
  fs.mkdirSync(info, { recursive: true })
  // The checkout follows the remote first, so that the filter holds up only the merge.
  await host.operator.request('sync.now', {})
  fs.writeFileSync(path.join(info, 'attributes'), 'new.txt filter=slow\n')
  const first = ada.try('task_sync', { from_target: true })
  await expect.poll(() => fs.existsSync(reached)).toBe(true)
  const { calls } = await host.operator.request('calls.list', { filter: 'tool:task_sync' })
  const cancel = host.operator.request('calls.cancel', { id: calls[0].id })
  await expect
    .poll(async () => (await host.operator.request('calls.list', { filter: 'tool:calls.cancel' })).matching)
    .toBe(1)
  fs.writeFileSync(go, '')
  await Promise.all([first, cancel])

  for (const args of [{ from_target: true }, { from_target: true }, {}]) {
    const { conflicts } = await ada.call('task_sync', args)
    expect(conflicts).toMatchObject([{ path: 'a.txt', hunks: [{ line: 3, ours: 'colleague\n', theirs: 'ada\n' }] }])
  }
  expect((await ada.try('commit_and_land')).error.code).toBe('conflict_markers')
  tree.write({ 'a.txt': BOTH })
  expect((await ada.call('task_sync', { from_target: true })).conflicts).toEqual([])
  expect((await landAnyway(ada)).status).toBe('landed')
  expectMergeable('a.txt', 'own.txt')
})

test.each(['task_sync', 'merge'])("a %s that keeps the target's side alone lands too", async (way) => {
  const world = await conflicted()
  await WAYS[way](world)
  world.tree.write({ 'a.txt': world.remote.show('a.txt') })
  expect((await landAnyway(world.ada)).status).toBe('landed')
  world.expectMergeable('own.txt')
})

test('commits and edits around a merge land with it, also when the target and the branch move on', async () => {
  const world = await conflicted()
  const { remote, ada, tree, branch, push, expectMergeable } = world
  tree.commit({ 'before.txt': 'x' }, 'Before')
  WAYS.merge(world)
  tree.commit({ 'after.txt': 'x' }, 'After')
  tree.write({ 'loose.txt': 'x' })
  push({ 'newer.txt': 'x' })
  expect((await ada.call('task_sync', { from_target: true })).guidance).toContain('commit_and_land')
  push({ 'reviewer.txt': 'x' }, branch)
  expect((await landAnyway(ada, { message: 'Loose' })).status).toBe('landed')
  expectMergeable('a.txt', 'after.txt', 'before.txt', 'loose.txt', 'own.txt', 'reviewer.txt')
  expect(remote.git('log', '--format=%s', '-4', branch).split('\n')).toEqual([
    'Loose',
    'After',
    'Before',
    `Merge main into ${branch}`,
  ])
})

test("a reviewer's commit on the line in conflict is not overwritten by the merge", async () => {
  const world = await conflicted()
  const { remote, ada, tree, branch, push, expectMergeable } = world
  await WAYS.task_sync(world)
  push({ 'a.txt': rows({ 3: 'reviewer' }) }, branch)
  expect((await landAnyway(ada)).error).toMatchObject({
    code: 'branch_moved',
    hint: expect.stringContaining('task_sync'),
  })
  expect((await ada.call('task_sync')).conflicts).toMatchObject([{ hunks: [{ ours: 'reviewer\n', theirs: 'both\n' }] }])
  tree.write({ 'a.txt': rows({ 3: 'all', 20: 'colleague' }) })
  expect((await landAnyway(ada)).status).toBe('landed')
  expectMergeable('a.txt', 'own.txt')
  expect(remote.show('a.txt', branch)).toContain('all')
})

test("neither a merge that was taken back nor a reset to the target undoes the branch's work", async () => {
  const world = await conflicted()
  const { remote, ada, tree, branch } = world
  await WAYS.task_sync(world)
  for (const [start, file] of [
    [`origin/${branch}`, 'one.txt'],
    ['origin/main', 'two.txt'],
  ]) {
    tree.git('reset', '--quiet', '--hard', start!)
    tree.commit({ [file!]: 'x' })
    expect(await landAnyway(ada)).toMatchObject({ status: 'landed', files_changed: [file] })
    expect([remote.show('a.txt', branch), remote.show('own.txt', branch)]).toEqual([rows({ 3: 'ada' }), 'ada\n'])
  }
})

test('commits that were amended after their land become a further commit', async () => {
  const { remote, ada, tree, branch } = await conflicted()
  tree.write({ 'a.txt': rows({ 3: 'amended' }) })
  tree.git('commit', '--quiet', '--all', '--amend', '--no-edit')
  expect(await landAnyway(ada)).toMatchObject({ status: 'landed', files_changed: ['a.txt'] })
  expect([remote.show('a.txt', branch), remote.git('rev-list', '--count', `main..${branch}`)]).toEqual([
    rows({ 3: 'amended' }),
    '2',
  ])
})

test('a merge that its session left behind lands from the restored worktree', async () => {
  const world = await conflicted()
  const { host, ada, expectMergeable } = world
  WAYS.merge(world)
  await ada.call('task_end')
  const landed = await host.operator.request('tasks.land', { task: 'BILL-42', force: true })
  expect(landed.status).toBe('landed')
  expectMergeable('a.txt', 'own.txt')
})

test('with no worktree, a merge lands only with its conflicts resolved, and a clean one with no changes at all', async () => {
  const { remote, ada, branch, push, expectMergeable } = await conflicted({ worktree: false })
  expect((await ada.call('task_sync', { from_target: true })).conflicts).toHaveLength(1)
  expect((await ada.land({ 'other.txt': 'x' })).error.code).toBe('unresolved')
  expect((await ada.try('commit_and_land')).error.code).toBe('unresolved')
  await ada.call('read_file', { path: 'a.txt' })
  expect((await ada.land({ 'a.txt': BOTH }, { done: false })).status).toBe('landed')
  expectMergeable('a.txt', 'own.txt')

  push({ 'b.txt': 'colleague' })
  expect((await ada.call('task_sync', { from_target: true })).conflicts).toEqual([])
  expect((await ada.call('commit_and_land', { message: 'Catch up' })).text).toContain('Landed a merge')
  expectMergeable('a.txt', 'own.txt')
  expect(remote.show('a.txt', branch)).toBe(BOTH)
})

test('an agent with no task key finds its way back to the branch, whose merge is signed and is never reverted', async () => {
  const { box, remote, repo, host, ada, push } = await team()
  const gpg = `cat > /dev/null; printf '\n[GNUPG:] SIG_CREATED ' >&2; echo '-----BEGIN PGP SIGNATURE-----'`
  repo.git('config', 'gpg.program', path.join(writePrograms(path.join(box.root, 'bin'), { gpg }), 'gpg'))
  repo.git('config', 'commit.gpgSign', 'true')
  const { target_ref: branch } = await ada.land({ 'a.txt': rows({ 3: 'ada' }) })
  push({ 'a.txt': rows({ 3: 'colleague', 20: 'colleague' }) })
  expect(await newsFor(ada)).toContain(`target_ref "${branch}"`)
  const tree = await startInWorktree(ada, 'Mend the conflict', { target_ref: branch })
  await ada.call('task_sync', { from_target: true })
  tree.write({ 'a.txt': BOTH })
  const { status, changeset } = await ada.call('commit_and_land')
  expect([status, remote.head(`${branch}^2`)]).toEqual(['landed', remote.head()])
  expect(remote.git('cat-file', 'commit', branch)).toContain('gpgsig')
  await expect(host.operator.request('changesets.revert', { changesets: [changeset] })).rejects.toThrow(
    "undo the target's work",
  )
})

test('a stacked branch that cannot follow a squash by itself does not bring back what the one below took out', async () => {
  const { remote, host, ada, bo, push, squash } = await team()
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const { target_ref: lower } = await ada.land({ 'a.txt': rows({ 3: 'ada', 20: 'debug' }), 'own.txt': 'ada\n' })
  const tasks = [{ task: 'Show the totals', task_key: 'BILL-43', launcher: 'script', after: ['BILL-42'] }]
  await host.operator.request('tasks.add', { tasks })
  const tree = await startInWorktree(bo, 'Show the totals', { task_key: 'BILL-43' })
  tree.write({ 'own.txt': 'ada, and then bo\n', 'b.txt': 'bo\n' })
  const { target_ref: branch } = await bo.call('commit_and_land')
  push({ 'a.txt': rows({ 3: 'ada' }) }, lower)
  squash(lower)
  push({ 'b.txt': 'colleague\n' })
  expect(await newsFor(bo)).toContain('no longer merges into main')

  expect((await bo.call('task_sync', { from_target: true })).conflicts).toMatchObject([{ path: 'b.txt' }])
  tree.write({ 'b.txt': 'both\n' })
  expect((await landAnyway(bo)).status).toBe('landed')
  expect([remote.head(`${branch}^2`), remote.git('diff', '--name-only', 'main', branch)]).toEqual([
    remote.head(),
    'b.txt\nown.txt',
  ])
})

test('a conflict in a file that the target has renamed is marked under the new name', async () => {
  const { remote, ada, push, colleague } = await team()
  const tree = await startInWorktree(ada, 'Round the totals')
  tree.write({ 'a.txt': rows({ 3: 'ada', 10: 'ada' }) })
  const { target_ref: branch } = await ada.call('commit_and_land')
  colleague.git('mv', 'a.txt', 'moved.txt')
  push({ 'moved.txt': rows({ 3: 'colleague' }) })
  expect((await ada.call('task_sync', { from_target: true })).conflicts).toMatchObject([{ path: 'moved.txt' }])
  tree.write({ 'moved.txt': tree.read('moved.txt').replace(/<<<<<<<[^]*>>>>>>>.*/, 'both') })
  expect((await landAnyway(ada)).status).toBe('landed')
  expect([remote.git('diff', '--name-only', 'main', branch), remote.show('moved.txt', branch)]).toEqual([
    'moved.txt',
    rows({ 3: 'both', 10: 'ada' }),
  ])
})
