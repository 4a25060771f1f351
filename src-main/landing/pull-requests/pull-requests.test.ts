import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { rows } from '../../testing/sandbox'
import { landAnyway, newsFor, startInWorktree, team } from '../../testing/team'

test('a task lands on its own branch, goes on there, and still hears of the real target', async () => {
  const { remote, push, ada, squash } = await team({ address: 'https://me:hunter2@code.invalid/acme/shop.git' })
  const main = remote.head()
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const first = await ada.land({ 'a.txt': rows({ 1: 'one' }) }, { done: false })
  const branch = first.target_ref
  expect(branch).toMatch(/^swarmdeck\/bill-42-\w{6}$/)
  expect(first.compare_url).toBe(`https://code.invalid/acme/shop/compare/main...${branch}?expand=1`)
  expect((await ada.call('task_sync')).base).toBe(first.commits[0].commit)
  await ada.land({ 'a.txt': rows({ 1: 'one', 2: 'two' }) }, { done: false })
  expect([remote.head(), remote.git('rev-list', '--count', `main..${branch}`)]).toEqual([main, '2'])

  const commit = push({ 'b.txt': rows({ 20: 'colleague' }) })
  const stopped = await ada.land({ 'b.txt': rows({ 1: 'ada' }) }, { done: false })
  expect(stopped.stopped_by).toMatchObject([{ level: 'landed', commit }])

  squash(branch)
  const next = await ada.land({ 'c.txt': 'more' })
  expect([next.target_ref, remote.git('diff', '--name-only', `main..${next.target_ref}`)]).toEqual([
    `${branch}-2`,
    'c.txt',
  ])
})

test.each(['merge', 'squash', 'squash and delete', 'delete'])(
  'files stay in flight, also over a restart, until a %s',
  async (how) => {
    const { remote, push, host, show, ada, bo, squash } = await team()
    await ada.start('Round the totals', { task_key: 'BILL-42' })
    const { target_ref: branch, compare_url } = await ada.land({ 'a.txt': rows({ 1: 'ada' }) })
    await host.restart()
    expect([compare_url, (await show('BILL-42')).status]).toEqual([undefined, 'waiting'])
    const stopped = await bo.land({ 'a.txt': rows({ 20: 'bo' }) })
    expect(stopped.stopped_by).toMatchObject([{ level: 'same_file', agent: 'ada' }])
    await bo.call('withdraw', { changeset: stopped.changeset })
    expect((await bo.call('who')).sessions).toMatchObject([{ agent: 'ada', untrusted: { unmerged_branch: branch } }])

    if (how === 'merge') remote.git('update-ref', 'refs/heads/main', branch)
    else if (how !== 'delete') {
      squash(branch)
      push({ 'a.txt': rows({ 1: 'changed again' }) })
    }
    if (how.endsWith('delete')) remote.git('branch', '-D', branch)
    await bo.call('meta_sync')
    expect((await bo.call('who')).sessions).toEqual([])
    expect((await show('BILL-42')).status).toBe(how === 'delete' ? 'unlanded' : 'landed')
    expect((await ada.call('who')).text.includes('was deleted, and no merge of it was found')).toBe(how === 'delete')
  },
)

test("a worktree lands on its task's branch again and again, and so does the same task key later", async () => {
  const { remote, ada } = await team()
  const { worktree } = await ada.start('Round the totals', { task_key: 'BILL-42', worktree: true })
  const branches = new Set()
  for (const [file, done] of [
    ['one.txt', false],
    ['two.txt', true],
  ] as const) {
    fs.writeFileSync(path.join(worktree, file), file)
    const landed = await ada.call('commit_and_land', { done })
    expect(landed.files_changed).toEqual([file])
    branches.add(landed.target_ref)
  }
  await ada.start('Answer the review', { task_key: 'BILL-42' })
  const { target_ref: branch } = await ada.land({ 'three.txt': 'three' })
  expect([...branches]).toEqual([branch])
  expect(remote.git('rev-list', '--count', `main..${branch}`)).toBe('3')
})

test('a land is reverted on its branch while that is open, and not once it is merged', async () => {
  const { remote, host, ada, bo, squash } = await team()
  const [open, merged] = [await ada.land({ 'a.txt': 'new' }), await bo.land({ 'b.txt': 'new' })]
  const revert = ({ changeset }) => host.operator.request('changesets.revert', { changesets: [changeset] })
  expect((await revert(open)).status).toBe('reverted')
  expect(remote.git('diff', 'main', open.target_ref)).toBe('')
  squash(merged.target_ref)
  await expect(revert(merged)).rejects.toMatchObject({ code: 'cannot_revert' })
})

test('a second round starts from the branch, whoever does it, hears what is open, and does not overlap with itself', async () => {
  const { remote, ada, bo, push, show } = await team()
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const { target_ref: branch } = await ada.land({ 'a.txt': rows({ 3: 'ada' }) })
  push({ 'a.txt': rows({ 3: 'colleague' }) })
  expect(await newsFor(ada)).toMatch(/no longer merges into main, because of "a.txt".*from_target.*task_key "BILL-42"/)
  push({ 'b.txt': 'more' })
  expect(await newsFor(ada)).toBe('')
  expect(await show('BILL-42')).toMatchObject({
    status: 'needs_you',
    need: 'conflict',
    actions: ['continue', 'cancel'],
  })

  const tree = await startInWorktree(bo, 'Mend the conflict', { task_key: 'BILL-42', paths: ['a.txt'] })
  expect(tree.read('a.txt')).toBe(rows({ 3: 'ada' }))
  expect(tree.started.context).toMatchObject({ in_flight: [], duplicates: [] })
  expect(tree.started.text).toContain('no longer merges')
  await bo.call('task_sync', { from_target: true })
  tree.write({ 'a.txt': rows({ 3: 'both' }) })
  expect(await bo.call('commit_and_land', { done: true })).toMatchObject({ status: 'landed', target_ref: branch })
  expect(await newsFor(bo)).toBe('')
  expect(remote.git('diff', '--name-only', 'main', branch)).toBe('a.txt')
  await expect.poll(async () => (await show('BILL-42')).status).toBe('waiting')
})

test('an agent with the key of a task that another is still at gets a branch of its own', async () => {
  const { ada, bo } = await team()
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const first = await ada.land({ 'a.txt': 'ada' }, { done: false })
  await bo.start('Round the sums', { task_key: 'BILL-42' })
  await ada.call('task_end')
  const second = await landAnyway(bo, { changes: [{ path: 'b.txt', content: 'bo' }] })
  expect([second.status, second.target_ref === first.target_ref]).toEqual(['landed', false])
})

test('branches that would not merge with each other are in conflict', async () => {
  const { host, ada, bo } = await team()
  await ada.land({ 'a.txt': rows({ 3: 'ada' }), 'b.txt': rows({ 3: 'ada' }) })
  const tree = await startInWorktree(bo, 'Rename the logger')
  const levels = async () => (await bo.call('overlaps')).overlaps.map(({ level }) => level)
  tree.write({ 'b.txt': rows({ 20: 'bo' }) })
  expect(await levels()).toEqual(['same_file'])
  tree.write({ 'a.txt': rows({ 3: 'bo' }) })
  expect(await levels()).toEqual(['conflict'])
  await landAnyway(bo)
  expect(await levels()).toEqual(['conflict'])
  await bo.call('task_end')
  expect(JSON.stringify(await host.operator.request('overlaps.list', {}))).toContain('"level":"conflict"')
})
