import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { testHost } from '../../testing/host'
import { makeRepo } from '../../testing/repo'
import { eventually, rows, TestRepo } from '../../testing/sandbox'
import { landPast, startInWorktree } from '../../testing/worktree'

const [A, B, C] = ['src/a.txt', 'src/b.txt', 'docs/c.txt']

async function scene(files: Record<string, string> = {}) {
  const host = await testHost({ files })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round totals')
  return { host, repo: host.repo, ada, tree }
}

test('a binary edit that a sync replaced outlasts later syncs, a land, the end, a restart and git gc', async () => {
  const { host, repo, ada, tree } = await scene({ 'logo.png': '\0old' })
  tree.write({ 'logo.png': '\0ada' })
  repo.commit({ 'logo.png': '\0hand' })
  const { kept, guidance } = await ada.call('task_sync')
  expect(guidance).toContain(kept[0].ref)
  tree.write({ [A]: 'ada\n' })
  repo.commit({ [A]: 'hand\n' })
  await ada.call('task_sync')
  tree.write({ [A]: 'both\n' })
  await landPast(ada)
  expect((await ada.call('task_end')).kept).toContainEqual(kept[0])
  await host.restart()
  repo.git('gc', '--quiet', '--prune=now')
  expect(repo.show('logo.png', kept[0].ref)).toBe('\0ada')

  await host.stop()
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 31 * 86_400_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  await host.start()
  await eventually(() => repo.git('for-each-ref', 'refs/swarmdeck/kept', 'refs/swarmdeck/before-sync') === '')
})

describe.each(['--assume-unchanged', '--skip-worktree'])('an edit to a file marked %s', (mark) => {
  test('is synced, landed and saved', async () => {
    const { repo, ada, tree } = await scene()
    tree.git('update-index', mark, A, B)
    tree.write({ [A]: rows({ 1: 'ada' }) })
    repo.commit({ [A]: rows({ 20: 'hand' }) })
    await ada.call('task_sync')
    expect((await landPast(ada)).files_changed).toEqual([A])
    expect(repo.read(A)).toBe(rows({ 1: 'ada', 20: 'hand' }))
    tree.write({ [B]: 'precious\n' })
    expect(repo.show(B, (await ada.call('task_end')).saved_ref)).toBe('precious\n')
  })

  test("holds a land in the person's checkout", async () => {
    const { repo, ada, tree } = await scene()
    repo.git('update-index', mark, A)
    repo.write({ [A]: 'precious\n' })
    tree.write({ [A]: 'ada\n' })
    expect([(await landPast(ada)).waiting_for, repo.read(A)]).toEqual(['checkout', 'precious\n'])
  })
})

test.each(['--sparse-index', '--no-sparse-index'])(
  'a sparse checkout with %s deletes no absent file, and loses no file outside its folders',
  async (index) => {
    const { host, repo, ada, tree } = await scene({ 'lib/d.txt': 'd\n', 'lib/e.txt': 'e\n' })
    tree.git('sparse-checkout', 'set', '--cone', index, 'src')
    tree.write({ [A]: 'ada\n', 'docs/new.txt': 'outside\n' })
    repo.commit({ 'lib/d.txt': 'hand\n', 'lib/added.txt': 'hand\n' })
    await ada.call('task_sync')
    expect((await landPast(ada)).files_changed).toEqual(['docs/new.txt', A])
    expect(fs.existsSync(path.join(tree.dir, 'lib/e.txt'))).toBe(false)
    tree.write({ [C]: 'precious\n' })
    const { saved_ref } = await ada.call('task_end')
    expect(repo.git('diff', '--name-status', 'main', saved_ref)).toBe(`M\t${C}`)
    const { worktree } = await host.operator.request('sessions.restore', { session: tree.session })
    expect(new TestRepo(worktree!).read(C)).toBe('precious\n')
  },
)

test.each(['task_sync', 'task_end'])('%s keeps a version that was only staged', async (tool) => {
  const { repo, ada, tree } = await scene()
  tree.write({ [A]: 'staged\n' })
  tree.git('add', A)
  tree.write({ [A]: rows() })
  repo.commit({ [C]: 'hand\n' })
  expect(repo.show(A, (await ada.call(tool)).kept[0].ref)).toBe('staged\n')
})

test('a sync that makes a new file ignored keeps a copy', async () => {
  const { repo, ada, tree } = await scene()
  tree.write({ 'notes.log': 'precious\n' })
  repo.commit({ '.gitignore': '*.log\n' })
  expect(repo.show('notes.log', (await ada.call('task_sync')).kept[0].ref)).toBe('precious\n')
})

test('a sync puts no file in place of a folder that holds an ignored file, or of a repository', async () => {
  const { repo, ada, tree } = await scene({ '.gitignore': '*.local\n' })
  tree.write({ 'docs/notes.local': 'precious\n' })
  const inner = makeRepo(path.join(tree.dir, 'vendor'), { 'work.txt': 'precious\n' })
  repo.git('rm', '--quiet', '-r', 'docs')
  repo.commit({ docs: 'a file\n' })
  expect((await ada.try('task_sync')).error.message).toContain('"docs/notes.local"')
  fs.rmSync(path.join(tree.dir, 'docs/notes.local'))
  repo.commit({ vendor: 'a file\n' })
  await ada.try('task_sync')
  expect(inner.show('work.txt')).toBe('precious\n')
})

test('commits that the agent switched away from, or was rebasing, are kept at the end', async () => {
  const { repo, ada, tree } = await scene()
  const left = tree.commit({ [B]: 'first try\n' })
  tree.git('checkout', '--quiet', '--detach', 'main')
  const rebased = tree.commit({ [A]: 'ada\n' })
  repo.commit({ [A]: 'hand\n' })
  expect(() => tree.git('rebase', 'main')).toThrow()
  const { kept } = await ada.call('task_end')
  expect(kept.map(({ ref }: { ref: string }) => repo.head(ref)).toSorted()).toEqual([left, rebased].toSorted())
})

test('a repository that the agent committed as a folder keeps the worktree, and task_end says so', async () => {
  const { ada, tree } = await scene()
  const inner = makeRepo(path.join(tree.dir, 'vendor/lib'), { 'work.txt': 'precious\n' })
  tree.commit({})
  expect(await ada.call('task_end')).toMatchObject({
    worktree_kept: tree.dir,
    guidance: expect.stringContaining('vendor/lib'),
  })
  expect(inner.read('work.txt')).toBe('precious\n')
})

test('task_end fails when the edits cannot be saved, and the folder stays for a restore', async () => {
  const { host, repo, ada, tree } = await scene({ '.gitattributes': '*.dat filter=broken\n' })
  for (const [key, value] of Object.entries({ clean: 'false', required: 'true' }))
    repo.git('config', `filter.broken.${key}`, value)
  tree.write({ 'work.dat': 'precious\n' })
  expect((await ada.try('task_end')).error).toMatchObject({
    code: 'not_saved',
    hint: expect.stringContaining(tree.dir),
  })
  repo.git('config', 'filter.broken.clean', 'cat')
  expect((await host.operator.request('sessions.restore', { session: tree.session })).worktree).toBe(tree.dir)
  expect((await landPast(ada)).files_changed).toEqual(['work.dat'])
})
