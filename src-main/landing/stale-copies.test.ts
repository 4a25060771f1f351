import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { rows } from '../testing/sandbox'
import { landPast } from '../testing/worktree'

const A = 'src/a.txt'

async function withAda() {
  const host = await testHost()
  const ada = await host.agent('ada')
  const read = (more = {}) => ada.try('read_file', { path: A, ...more })
  const send = (change, more = {}) => landPast(ada, { message: 'Change', changes: [{ path: A, ...change }], ...more })
  return { host, repo: host.repo, ada, read, send }
}
type Rig = Awaited<ReturnType<typeof withAda>>
const nothing = async () => {}

const STALE: Record<string, [before: (rig: Rig) => Promise<unknown>, after: (rig: Rig) => Promise<unknown>]> = {
  'read before the task': [({ read }) => read(), ({ ada }) => ada.start('Round totals')],
  'read before a restart': [({ read }) => read(), ({ host }) => host.restart()],
  'read in an ended task': [
    ({ ada, read }) => ada.start('First').then(() => read()),
    ({ ada }) => ada.call('task_end'),
  ],
  'from before a sync': [({ ada }) => ada.start('Round totals'), ({ ada }) => ada.call('task_sync')],
  'from before its own land': [
    ({ ada }) => ada.start('Round totals'),
    ({ ada }) => ada.land({ x: 'x' }, { done: false }),
  ],
  'with a later read of a part': [({ read }) => read(), ({ read }) => read({ limit: 3 })],
  'with a later read of the end': [({ read }) => read(), ({ read }) => read({ offset: 3 })],
  'with a later read that names rev': [({ read }) => read(), ({ read }) => read({ rev: 'main' })],
  'read only in part': [({ read }) => read({ limit: 3 }), nothing],
}

test.each(Object.entries(STALE))('a copy %s undoes nothing', async (_, [before, after]) => {
  const rig = await withAda()
  await before(rig)
  rig.repo.commit({ [A]: rows({ 18: 'by hand' }) })
  await after(rig)
  expect(await rig.send({ content: rows({ 2: 'ada' }) })).toMatchObject({ status: 'landed', merged_from_older: [A] })
  expect(rig.repo.show(A)).toBe(rows({ 2: 'ada', 18: 'by hand' }))
})

test('a change that was read, in all its pages, can be undone', async () => {
  const { repo, read, send } = await withAda()
  await read()
  repo.commit({ [A]: rows({ 18: 'bug' }) })
  await read({ limit: 10 })
  await read({ offset: 10 })
  expect(await send({ content: rows({ 2: 'ada' }) })).not.toHaveProperty('merged_from_older')
  expect(repo.show(A)).toBe(rows({ 2: 'ada' }))
})

test('the closest version counts, and a copy of the present one from a checkout is no conflict', async () => {
  const { repo, read, send } = await withAda()
  for (const row of [10, 14]) {
    await read()
    repo.commit({ [A]: repo.show(A).replace(`row ${row}`, 'hand') })
  }
  await send({ content_base64: Buffer.from(rows({ 2: 'ada' })).toString('base64') })
  expect(repo.show(A)).toBe(rows({ 2: 'ada', 10: 'hand', 14: 'hand' }))
  const next = repo.show(A).replace('row 11', 'beside')
  expect((await send({ content: next })).status).toBe('landed')
  expect(repo.show(A)).toBe(next)
})

test('a landed copy that was merged still undoes nothing after git gc', async () => {
  const { host, repo, read, send } = await withAda()
  await read()
  repo.commit({ [A]: rows({ 18: 'hand' }) })
  await send({ content: rows({ 2: 'ada' }) })
  repo.git('gc', '--quiet', '--prune=now')
  await host.restart()
  await send({ content: rows({ 2: 'ada', 8: 'more' }) })
  expect(repo.show(A)).toBe(rows({ 2: 'ada', 8: 'more', 18: 'hand' }))
})

test.each([
  ['edited', (repo) => repo.write({ [A]: rows({ 18: 'hand' }) }), { delete: true }],
  ['deleted', (repo) => repo.git('rm', '--quiet', A), { content: rows({ 2: 'ada' }) }],
  ['renamed', (repo) => repo.git('mv', A, 'moved.txt'), { content: rows({ 2: 'ada' }) }],
  ['created', (repo) => repo.write({ 'new.txt': 'hand\n' }), { path: 'new.txt', content: 'ada\n' }],
])('a file that was %s unseen is a conflict', async (_, byHand, change) => {
  const { repo, ada, send } = await withAda()
  await ada.start('Round totals')
  byHand(repo)
  const head = repo.commit({})
  await ada.call('task_sync')
  expect([(await send(change)).status, repo.head()]).toEqual(['conflict', head])
})

test('deleting a folder leaves a file that came into it unseen, until that is named', async () => {
  const { repo, ada, send } = await withAda()
  await ada.start('Round totals')
  repo.commit({ 'src/new.txt': 'hand\n' })
  await ada.call('task_sync')
  const answer = await send({ path: 'src', delete: true }, { done: false })
  expect(answer).toMatchObject({ status: 'landed', merged_from_older: ['src/new.txt'] })
  expect(repo.git('ls-tree', '-r', '--name-only', 'HEAD', 'src')).toBe('src/new.txt')
  expect((await send({ path: 'src/new.txt', delete: true })).files_changed).toEqual(['src/new.txt'])
})

test("a conflict resolved in the agent's own copy keeps the edits that it was not shown", async () => {
  const { repo, ada, read, send } = await withAda()
  await read()
  repo.commit({ [A]: rows({ 2: 'hand', 18: 'hand' }) })
  const { changeset } = await send({ content: rows({ 2: 'ada' }) })
  const resolutions = [{ path: A, content: rows({ 2: 'both' }) }]
  expect(await ada.call('resolve_and_land', { changeset, resolutions })).toMatchObject({ merged_from_older: [A] })
  expect(repo.show(A)).toBe(rows({ 2: 'both', 18: 'hand' }))
})

test('a copy from before a "replace" keeps that edit, and a copy from after it can change it', async () => {
  const { repo, read, send } = await withAda()
  await read()
  await send({ replace: [{ old: 'row 18\n', new: 'one\n' }] })
  await send({ content: rows({ 18: 'two' }) })
  expect(repo.show(A)).toBe(rows({ 18: 'two' }))
  await send({ replace: [{ old: 'row 10\n', new: 'patched\n' }] })
  await send({ content: rows({ 2: 'ada', 18: 'two' }) })
  expect(repo.show(A)).toBe(rows({ 2: 'ada', 10: 'patched', 18: 'two' }))
})

test("a copy that was read while the agent's own changeset waited does not undo that changeset", async () => {
  const { host, repo, ada, read, send } = await withAda()
  await host.operator.request('pause.set', { paused: true })
  const { changeset } = await send({ content: rows({ 18: 'first' }) })
  await read()
  await host.operator.request('pause.set', { paused: false })
  await ada.call('changeset_status', { changeset, wait_s: 45 })
  await send({ content: rows({ 2: 'second' }) })
  expect(repo.show(A)).toBe(rows({ 2: 'second', 18: 'first' }))
})

test('a file that is as close to a landed copy as to a later read is an edit of the read', async () => {
  const { host, repo, ada, read, send } = await withAda()
  await read()
  repo.commit({ [A]: rows({ 2: 'by hand' }) })
  await host.operator.request('pause.set', { paused: true })
  const { changeset } = await send({ content: rows({ 18: 'first' }) })
  await read()
  await host.operator.request('pause.set', { paused: false })
  await ada.call('changeset_status', { changeset, wait_s: 45 })
  await send({ content: rows({ 10: 'second' }) })
  expect(repo.show(A)).toBe(rows({ 10: 'second', 18: 'first' }))
})

test("an old copy that follows the agent's waiting changeset does not overrule a line of someone else", async () => {
  const { host, repo, ada, read, send } = await withAda()
  await read()
  repo.commit({ [A]: rows({ 2: 'by hand' }) })
  await ada.start('Round totals')
  await host.operator.request('pause.set', { paused: true })
  const patch = { path: A, replace: [{ old: 'row 18\n', new: 'first\n' }] }
  await landPast(ada, { message: 'First', changes: [patch, { path: 'new.txt', content: 'new\n' }], done: false })
  const { changeset } = await send({ content: rows({ 2: 'ada' }) })
  await host.operator.request('pause.set', { paused: false })
  expect(await ada.try('changeset_status', { changeset, wait_s: 45 })).toMatchObject({ status: 'conflict' })
  expect(repo.show(A)).toBe(rows({ 2: 'by hand', 18: 'first' }))
})

test('an unread base that lacks the same lines as the copy is not taken for its start', async () => {
  const { repo, ada, read, send } = await withAda()
  const shortened = (text: string) => text.replace('row 9\nrow 10\nrow 11\n', '')
  await ada.start('Round totals')
  await read()
  repo.commit({ [A]: shortened(rows({ 18: 'by hand' })) })
  await ada.call('task_sync')
  repo.commit({ [A]: shortened(rows({ 15: 'later', 18: 'by hand' })) })
  await ada.call('task_sync')
  await send({ content: shortened(rows({ 2: 'ada' })) })
  expect(repo.show(A)).toBe(shortened(rows({ 2: 'ada', 15: 'later', 18: 'by hand' })))
})

test('an unread base that only lacks lines is not taken for the start of a copy that has one of them', async () => {
  const { repo, ada, read, send } = await withAda()
  const shortened = (text: string) => text.replace('row 9\nrow 10\nrow 11\n', '')
  const removed = shortened(rows()).replace('row 15\n', '')
  await ada.start('Round totals')
  await read()
  repo.commit({ [A]: removed })
  await ada.call('task_sync')
  repo.commit({ [A]: removed.replace('row 19', 'later') })
  await ada.call('task_sync')
  await send({ content: shortened(rows({ 2: 'ada' })) })
  expect(repo.show(A)).toBe(removed.replace('row 19', 'later').replace('row 2\n', 'ada\n'))
})
