import { describe, expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { rows, TestRepo } from '../../testing/sandbox'
import { landPast, startInWorktree } from '../../testing/worktree'

const [A, B, C] = ['src/a.txt', 'src/b.txt', 'docs/c.txt']

/** Ada's changeset waits for a pause. The person commits by hand, which a pause does not hold. */
async function scene() {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round totals')
  const pause = (paused: boolean) => host.operator.request('pause.set', { paused })
  await pause(true)
  const take = async (args = {}) => (await ada.call('commit_and_land', { message: 'First', ...args })).changeset
  /** Lets these land, past any overlap. */
  const release = async (...changesets: string[]) => {
    await pause(false)
    for (const changeset of changesets) {
      const { status } = await ada.call('changeset_status', { changeset, wait_s: 20 })
      if (status === 'stopped') await host.operator.request('changesets.force', { changeset })
      expect((await ada.call('changeset_status', { changeset, wait_s: 20 })).status).toBe('landed')
    }
  }
  const landMore = async (where: TestRepo = tree) => {
    where.write({ 'more.txt': 'more\n' })
    const answer = await landPast(ada, { message: 'More' })
    expect(answer.status, answer.text).toBe('landed')
    return answer.files_changed
  }
  return { host, repo, ada, tree, take, release, landMore }
}
type Scene = Awaited<ReturnType<typeof scene>>

const moves = {
  syncs: ({ ada }: Scene) => ada.call('task_sync'),
  rebases: ({ tree }: Scene) => tree.git('rebase', '--quiet', '--autostash', 'main'),
}
const undoings = {
  reverted: (repo: TestRepo) => repo.git('revert', '--no-edit', 'HEAD'),
  dropped: (repo: TestRepo) => repo.git('reset', '--quiet', '--hard', 'HEAD~1'),
}

describe.each(Object.entries(moves))('a worktree that %s while its changeset waits', (_, move) => {
  test.each(Object.entries(undoings))('does not bring back a commit that was %s', async (__, undo) => {
    const at = await scene()
    const { host, repo, tree } = at
    tree.commit({ [A]: rows({ 1: 'ada' }) }, 'Taken')
    const changeset = await at.take()
    repo.commit({ [A]: rows({ 20: 'bad' }), [C]: 'bad\n', 'bad.txt': 'bad\n' })
    await move(at)
    tree.commit({ [B]: 'later\n' }, 'Later')
    undo(repo)
    await host.restart()
    await at.release(changeset)
    expect(await at.landMore()).toEqual(['more.txt', B])
    expect(repo.git('log', '-3', '--format=%s')).toBe('More\nLater\nTaken')
    expect([repo.read(A), repo.read(C)]).toEqual([rows({ 1: 'ada' }), rows()])
  })

  test('gets no conflict in a file that it never touched', async () => {
    const at = await scene()
    at.tree.write({ [A]: 'ada\n' })
    const changeset = await at.take()
    at.repo.commit({ [C]: 'one\n' })
    await move(at)
    at.repo.commit({ [C]: 'two\n' })
    await at.release(changeset)
    expect([at.tree.head(), at.tree.git('status', '--porcelain')]).toEqual([at.repo.head(), ''])
  })
})

test('the markers of a conflict that went away before the land go too', async () => {
  const { repo, ada, tree, take, release } = await scene()
  tree.write({ [A]: rows({ 3: 'ada' }) })
  const changeset = await take()
  repo.commit({ [A]: rows({ 3: 'bad' }) })
  expect((await ada.call('task_sync')).conflicts).toHaveLength(1)
  undoings.reverted(repo)
  await release(changeset)
  expect([tree.read(A), tree.git('status', '--porcelain')]).toEqual([rows({ 3: 'ada' }), ''])
})

test('a changeset that is resolved after a sync leaves no markers, and nothing that the sync brought', async () => {
  const { host, repo, ada, tree, landMore } = await scene()
  await host.operator.request('pause.set', { paused: false })
  tree.write({ [A]: rows({ 3: 'ada' }) })
  repo.commit({ [A]: rows({ 3: 'hand' }) })
  const { changeset, status } = await landPast(ada)
  expect(status).toBe('conflict')
  repo.commit({ [C]: 'bad\n' })
  await ada.call('task_sync')
  undoings.dropped(repo)
  await ada.call('resolve_and_land', { changeset, resolutions: [{ path: A, content: rows({ 3: 'both' }) }] })
  expect([await landMore(), tree.read(A)]).toEqual([['more.txt'], rows({ 3: 'both' })])
})

test("the first of two waiting takes brings nothing that passes for the agent's work at the second", async () => {
  const { host, repo, ada, tree, take, release, landMore } = await scene()
  const bo = await host.agent('bo')
  await bo.start('Rename', { claims: [B] })
  tree.write({ [A]: 'ada\n', [B]: 'ada\n' })
  const second = await take({ paths: [B] })
  const first = await take({ paths: [A] })
  repo.write({ [B]: 'uncommitted\n', [C]: 'bad\n' })
  repo.git('commit', '--quiet', '--message', 'Bad', C)
  await release(first)
  repo.git('checkout', B)
  repo.commit({ [C]: rows() })
  await ada.try('commit_and_land', { changeset: second })
  await release(second)
  expect(await landMore()).toEqual(['more.txt'])
})

test('a line that the agent removes after the take stays its edit through a sync', async () => {
  const { repo, ada, tree, take, release, landMore } = await scene()
  tree.write({ [A]: rows({ 1: 'ada', 10: 'debug' }) })
  const changeset = await take()
  repo.commit({ [A]: rows({ 20: 'hand' }) })
  await ada.call('task_sync')
  tree.write({ [A]: rows({ 1: 'ada', 20: 'hand' }) })
  await release(changeset)
  await landMore()
  expect(repo.read(A)).toBe(rows({ 1: 'ada', 20: 'hand' }))
})

test.each([
  ['that equals the first', [A], {}],
  ['that follows the first', [A, B], {}],
  ['that follows the first and changes its line', [A, B], { 1: 'again' }],
])('a second take %s removes a line that a sync brought', async (_, first, more) => {
  const { repo, ada, tree, take, release } = await scene()
  tree.write({ [A]: rows({ 1: 'ada' }), [B]: 'ada\n' })
  const one = await take({ paths: first })
  repo.commit({ [A]: rows({ 20: 'hand' }) })
  await ada.call('task_sync')
  tree.write({ [A]: rows({ 1: 'ada', ...more }) })
  const two = await take({ paths: [A] })
  await release(...(first.includes(B) ? [one, two] : [two]))
  expect([repo.read(A), tree.read(A)]).toEqual([rows({ 1: 'ada', ...more }), rows({ 1: 'ada', ...more })])
})

test('the same take after a sync that brought only other files is the same changeset', async () => {
  const { repo, ada, tree, take } = await scene()
  tree.write({ [A]: 'ada\n' })
  const changeset = await take()
  repo.commit({ [C]: 'hand\n' })
  await ada.call('task_sync')
  expect(await take()).toBe(changeset)
})

describe('work that lands after its session has given up the worktree', () => {
  async function waiting() {
    const at = await scene()
    at.tree.write({ [A]: 'ada\n' })
    return { ...at, changeset: await at.take({ done: true }) }
  }

  test('is not landed again by the next task there, once it is reverted', async () => {
    const { repo, ada, tree, changeset, release, landMore } = await waiting()
    await ada.start('Something else', { cwd: tree.dir })
    await ada.call('task_end', { session: tree.session })
    await release(changeset)
    undoings.reverted(repo)
    expect(await landMore()).toEqual(['more.txt'])
  })

  test('is not undone by a next task that began by clearing it away', async () => {
    const { repo, ada, tree, changeset, release, landMore } = await waiting()
    await ada.start('Something else', { cwd: tree.dir })
    await ada.call('task_end', { session: tree.session })
    tree.git('checkout', '.')
    await release(changeset)
    expect([await landMore(), repo.read(A)]).toEqual([['more.txt'], 'ada\n'])
  })

  test('is not landed again by the restored session, once it is reverted', async () => {
    const { host, repo, ada, tree, changeset, release, landMore } = await waiting()
    await ada.call('task_end')
    await release(changeset)
    undoings.reverted(repo)
    const { worktree } = await host.operator.request('sessions.restore', { session: tree.session })
    expect(await landMore(new TestRepo(worktree!))).toEqual(['more.txt'])
  })
})
