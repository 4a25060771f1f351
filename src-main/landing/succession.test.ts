import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { checkSettings, counted, HELD, letChecksGo } from '../testing/checks'
import { testHost } from '../testing/host'
import { eventually, rows } from '../testing/sandbox'
import { landPast, startInWorktree } from '../testing/worktree'

const [A, B, C] = ['src/a.txt', 'src/b.txt', 'docs/c.txt']
const REVIEW = { 'swarmdeck.yaml': 'review: { refs: [main], auto: [docs_only] }\n' }
const GOING_ON = { done: false }

async function withAda(options = {}) {
  const host = await testHost(options)
  const ada = await host.agent('ada')
  const view = (changeset: string) => host.operator.request('changesets.get', { changeset })
  const pause = (paused: boolean) => host.operator.request('pause.set', { paused })
  const approve = ({ changeset }) => host.operator.request('changesets.review', { changeset, verdict: 'approve' })
  const ends = async (...answers) => {
    const statuses = () => Promise.all(answers.map(async ({ changeset }) => (await view(changeset)).status))
    await eventually(async () => !(await statuses()).some((status) => status === 'waiting' || status === 'queued'))
    return statuses()
  }
  return { host, repo: host.repo, ada, view, pause, approve, ends }
}

const HOLDS = {
  async pause() {
    const made = await withAda()
    await made.pause(true)
    return { ...made, release: () => made.pause(false) }
  },
  async trust() {
    const made = await withAda({ files: { 'swarmdeck.yaml': 'force: agent\n' }, trust: false })
    return { ...made, release: () => made.host.operator.request('settings.trust', {}) }
  },
  async 'review, approved in reverse order'() {
    const made = await withAda({ files: REVIEW })
    const release = async (first, second) => {
      expect(await made.approve(second)).toMatchObject({ status: 'waiting', behind: first.changeset })
      await made.approve(first)
    }
    return { ...made, release }
  },
  async 'an uncommitted edit that holds only the first'() {
    const made = await withAda()
    made.repo.write({ [B]: 'mine\n' })
    const ada = made.ada
    const land = ada.land.bind(ada)
    ada.land = async (files, more) => {
      const answer = await land(files, more)
      return answer.status === 'stopped' ? land(files, { ...more, force: true }) : answer
    }
    return { ...made, release: () => made.repo.git('checkout', '--', B) }
  },
}

describe.each(Object.entries(HOLDS))('held by %s', (_, hold) => {
  test.each(['one task', 'two tasks', 'no task'])('{a, b} and then {a} both land, in order, from %s', async (tasks) => {
    const { ada, repo, release, ends } = await hold()
    if (tasks !== 'no task') await ada.start('Round totals')
    const first = await ada.land({ [A]: rows({ 2: 'one', 9: 'kept' }), [B]: 'b\n' }, GOING_ON)
    if (tasks === 'two tasks') await ada.call('task_end').then(() => ada.start('Rename the logger'))
    const second = await ada.land({ [A]: rows({ 2: 'uno', 9: 'kept', 18: 'two' }) }, GOING_ON)
    expect([first.status, second.status, second.superseded]).toEqual(['waiting', 'waiting', undefined])
    await release(first, second)
    expect(await ends(first, second)).toEqual(['landed', 'landed'])
    expect([repo.show(A), repo.show(B)]).toEqual([rows({ 2: 'uno', 9: 'kept', 18: 'two' }), 'b\n'])
    expect(repo.show(A, 'HEAD~')).toBe(rows({ 2: 'one', 9: 'kept' }))
  })
})

test('a changeset sent while the first is in its gate lands after it, across a restart and a gc', async () => {
  const { host, ada, repo, ends } = await withAda({ files: checkSettings(HELD) })
  await ada.start('Round totals')
  const sent = [ada.land({ [A]: rows({ 2: 'one' }), [B]: 'b\n' })]
  await eventually(() => counted() === 1)
  sent.push(ada.land({ [A]: rows({ 2: 'uno' }) }))
  await eventually(async () => (await host.operator.request('changesets.list', { statuses: ['waiting'] })).length === 2)
  await host.running.stop()
  const answers = await Promise.all(sent)
  for (const answer of answers) {
    expect(answer).toMatchObject({ error: { code: 'cancelled' }, kept: true })
    expect(answer.text).toContain(`${answer.changeset} is kept`)
  }
  repo.git('gc', '--quiet', '--prune=now')
  letChecksGo()
  await host.restart()
  expect(await ends(...answers)).toEqual(['landed', 'landed'])
  expect([repo.show(A), repo.show(B)]).toEqual([rows({ 2: 'uno' }), 'b\n'])
})

test('a second file that starts again from the branch is merged with the first, and undoes none of it', async () => {
  const { ada, repo, pause, ends } = await withAda()
  await pause(true)
  const first = await ada.land({ [A]: rows({ 2: 'one' }), [B]: 'b\n' })
  const second = await ada.land({ [A]: rows({ 18: 'two' }) })
  const changes = [
    { path: A, replace: [{ old: 'row 10\n', new: 'three\n' }] },
    { path: C, content: 'c\n' },
  ]
  await ada.call('task_end')
  const third = await ada.call('commit_and_land', { changes })
  await pause(false)
  expect(await ends(first, second, third)).toEqual(['landed', 'landed', 'landed'])
  expect(repo.show(A)).toBe(rows({ 2: 'one', 10: 'three', 18: 'two' }))
})

describe.each([
  ['supersedes', {}, 'superseded'],
  ['follows', { [C]: 'c\n' }, 'landed'],
])('a change that %s a waiting changeset', (_, more, fate) => {
  test('may edit, make executable and delete what only that changeset has', async () => {
    const { host, ada, repo, pause, ends } = await withAda()
    await pause(true)
    const files = { [A]: rows({ 2: 'one', 9: 'x\ny\nz' }), 'new.txt': 'a\nb\n', run: 'run\n', gone: 'gone\n' }
    const first = await ada.land({ ...files, ...more })
    const changes = [
      { path: A, replace: [{ old: 'x\ny\nz', new: 'row 9' }] },
      { path: 'new.txt', replace: [{ old: 'b', new: 'c' }] },
      { path: 'run', executable: true },
      { path: 'gone', delete: true },
    ]
    const second = await ada.call('commit_and_land', { changes })
    repo.commit({ [B]: 'by hand\n' })
    await host.restart()
    await pause(false)
    expect(await ends(first, second)).toEqual([fate, 'landed'])
    expect([repo.show(A), repo.show('new.txt')]).toEqual([rows({ 2: 'one' }), 'a\nc\n'])
    expect(repo.git('ls-tree', '--format=%(objectmode) %(path)', 'HEAD', 'run', 'gone')).toBe('100755 run')
    expect(repo.git('status', '--porcelain')).toBe('')
  })

  test('deletes a folder with the files that only that changeset has', async () => {
    const { ada, repo, pause, ends } = await withAda()
    await pause(true)
    const first = await ada.land({ 'src/new.txt': 'new\n', 'lib/new.txt': 'new\n', ...more })
    const second = await ada.call('commit_and_land', {
      changes: ['src', 'lib'].map((folder) => ({ path: folder, delete: true })),
    })
    await pause(false)
    expect(await ends(first, second)).toEqual([fate, 'landed'])
    expect(repo.git('ls-tree', '--name-only', 'HEAD', 'src', 'lib')).toBe('')
  })

  test('takes back an edit with the file as it was, and names that changeset if it does nothing else', async () => {
    const { ada, repo, pause, ends } = await withAda()
    await pause(true)
    const first = await ada.land({ [A]: rows({ 2: 'one' }), ...more })
    const alone = await ada.try('commit_and_land', { changes: [{ path: A, content: rows() }] })
    expect([alone.error.code, alone.text]).toEqual(['nothing_to_land', expect.stringContaining(first.changeset)])
    const second = await ada.land({ [A]: rows(), [B]: 'b\n' })
    await pause(false)
    expect(await ends(first, second)).toEqual([fate, 'landed'])
    expect([repo.show(A), repo.show(B), repo.git('status', '--porcelain')]).toEqual([rows(), 'b\n', ''])
  })
})

test('stale copies that wait one behind the other undo nothing, across a restart and a gc', async () => {
  const { host, ada, repo, pause, ends } = await withAda()
  await ada.call('read_file', { path: A })
  repo.commit({ [A]: rows({ 18: 'by hand' }) })
  await pause(true)
  const first = await ada.land({ [A]: rows({ 2: 'one' }), [B]: 'b\n' })
  const second = await ada.land({ [A]: rows({ 2: 'uno', 8: 'two' }) })
  await host.restart()
  repo.git('gc', '--quiet', '--prune=now')
  await pause(false)
  expect(await ends(first, second)).toEqual(['landed', 'landed'])
  expect(repo.show(A)).toBe(rows({ 2: 'uno', 8: 'two', 18: 'by hand' }))
})

test('a new file that is written afresh in the same session does not conflict with its first draft', async () => {
  const { ada, repo, pause, ends } = await withAda()
  await pause(true)
  const answers = [await ada.land({ 'new.txt': 'a\nb\nc\n', [B]: 'b\n' }), await ada.land({ 'new.txt': 'z\n' })]
  await pause(false)
  expect(await ends(...answers)).toEqual(['landed', 'landed'])
  expect(repo.show('new.txt')).toBe('z\n')
})

test("a task's changesets keep their order with no file in common, until the first is withdrawn", async () => {
  const { ada, repo, ends } = await withAda({ files: REVIEW })
  await ada.start('Round totals')
  const first = await ada.land({ [A]: 'a\n' }, GOING_ON)
  const second = await ada.land({ 'docs/new.md': 'c\n' }, GOING_ON)
  expect(second).toMatchObject({ status: 'waiting', waiting_for: 'review', behind: first.changeset })
  await ada.call('withdraw', { changeset: first.changeset })
  expect(await ends(second)).toEqual(['landed'])
  expect(repo.show(A)).toBe(rows())
})

test('a first changeset that is stopped lets the second pass, and does not undo it when it is forced', async () => {
  const { host, ada, repo, pause, ends } = await withAda()
  await ada.start('Round totals')
  await pause(true)
  const first = await ada.land({ [A]: rows({ 2: 'one', 9: 'dropped', 12: 'x', 14: 'y' }), [B]: 'b\n' }, GOING_ON)
  const second = await ada.land({ [A]: rows({ 2: 'one', 12: 'x', 14: 'y' }) }, GOING_ON)
  await (await host.agent('bo')).start('Rename the logger', { claims: [B] })
  await pause(false)
  expect(await ends(first, second)).toEqual(['stopped', 'landed'])
  expect((await ada.call('commit_and_land', { changeset: first.changeset, force: true })).status).toBe('landed')
  expect([repo.show(A), repo.show(B)]).toEqual([rows({ 2: 'one', 12: 'x', 14: 'y' }), 'b\n'])
})

test('an older copy that lands after a newer one is not taken for the one that the agent holds', async () => {
  const { host, ada, repo, pause, ends } = await withAda()
  await ada.start('Round totals')
  await pause(true)
  const first = await ada.land({ [A]: rows({ 2: 'one' }), [B]: 'b\n' }, GOING_ON)
  const second = await ada.land({ [A]: rows({ 2: 'one', 9: 'two' }) }, GOING_ON)
  await (await host.agent('bo')).start('Rename the logger', { claims: [B] })
  await pause(false)
  expect(await ends(first, second)).toEqual(['stopped', 'landed'])
  await ada.call('commit_and_land', { changeset: first.changeset, force: true })
  repo.commit({ [A]: rows({ 2: 'one' }) })
  await ada.call('task_sync')
  const third = { path: A, content: rows({ 2: 'one', 9: 'two', 18: 'three' }) }
  await landPast(ada, { message: 'Third', changes: [third] })
  expect(repo.show(A)).toBe(rows({ 2: 'one', 18: 'three' }))
})

test('a waiting changeset is superseded by all of its files, but not for another branch', async () => {
  const { ada, repo, pause, ends } = await withAda()
  repo.git('branch', 'release')
  await pause(true)
  const first = await ada.land({ [A]: 'one\n' })
  const second = await ada.land({ [A]: 'two\n', [B]: 'b\n' })
  expect(second.superseded).toEqual([{ changeset: first.changeset, left_out: [] }])
  const third = await ada.land({ [A]: 'old\n', [B]: 'old\n' }, { target_ref: 'release' })
  await pause(false)
  expect(await ends(first, second, third)).toEqual(['superseded', 'landed', 'landed'])
  expect([repo.show(A), repo.show(A, 'release')]).toEqual(['two\n', 'old\n'])
})

test('a waiting changeset that is sent again after a later one of the same file has the last word', async () => {
  const { ada, repo, pause, ends } = await withAda()
  await pause(true)
  const files = { [A]: rows({ 2: 'one' }), [B]: 'b\n' }
  const answers = [await ada.land(files), await ada.land({ [A]: rows({ 2: 'uno' }) }), await ada.land(files)]
  await pause(false)
  expect(await ends(...answers)).toEqual(['superseded', 'superseded', 'landed'])
  expect(repo.show(A)).toBe(rows({ 2: 'one' }))
})

const ONE = { old: 'row 2\n', new: 'one\n' }
const TWO = { old: 'row 18\n', new: 'two\n' }
test.each([
  [{ replace: [TWO] }, [A]],
  [{ content: rows({ 18: 'two' }) }, [A]],
  [{ replace: [ONE, TWO] }, []],
  [{ content: rows({ 2: 'uno', 18: 'two' }) }, []],
])('a shared file counts as left out if the later change lacks the earlier edit: %#', async (change, left_out) => {
  const { ada, pause } = await withAda()
  await pause(true)
  const { changeset } = await ada.call('commit_and_land', { changes: [{ path: A, replace: [ONE] }] })
  const second = await ada.call('commit_and_land', { changes: [{ path: A, ...change }] })
  expect(second.superseded).toEqual([{ changeset, left_out }])
})

test('changed work names the files of a stopped changeset that it leaves out', async () => {
  const { host, ada, view } = await withAda()
  await (await host.agent('bo')).start('Rename the logger', { claims: [B] })
  const first = await ada.land({ [A]: 'one\n', [B]: 'b\n' })
  const second = await ada.land({ [A]: 'two\n' })
  expect(second).toMatchObject({ status: 'landed', superseded: [{ changeset: first.changeset, left_out: [B] }] })
  expect(second.text).toContain('leaves out your earlier changes to 1 file')
  expect((await view(first.changeset)).reason).toContain(B)
})

test('a later take of a worktree supersedes, and a take of some paths follows', async () => {
  const { ada, repo, pause, ends } = await withAda()
  const tree = await startInWorktree(ada, 'Round totals')
  await pause(true)
  tree.write({ [A]: 'one\n', [B]: 'b\n', 'new.txt': 'new\n' })
  const first = await ada.call('commit_and_land')
  fs.rmSync(path.join(tree.dir, 'new.txt'))
  const second = await ada.call('commit_and_land')
  expect(second.superseded).toEqual([{ changeset: first.changeset, left_out: ['new.txt'] }])
  tree.write({ [A]: 'two\n' })
  const third = await ada.call('commit_and_land', { paths: [A] })
  await pause(false)
  expect(await ends(first, second, third)).toEqual(['superseded', 'landed', 'landed'])
  expect([repo.show(A), repo.show(B)]).toEqual(['two\n', 'b\n'])
})

test('work from worktrees outlasts git gc in a gate and behind it, also where it was merged', async () => {
  const { host, ada, repo } = await withAda({ files: checkSettings(HELD) })
  const bo = await host.agent('bo')
  const trees = [await startInWorktree(ada, 'Round totals'), await startInWorktree(bo, 'Rename the logger')]
  repo.commit({ [A]: rows({ 18: 'by hand' }) })
  trees[0].write({ [A]: rows({ 2: 'ada' }) })
  trees[1].write({ [B]: 'bo\n' })
  await ada.call('overlaps')
  const sent = [ada.call('commit_and_land')]
  await eventually(() => counted() === 1)
  sent.push(bo.call('commit_and_land'))
  await eventually(async () => (await host.operator.request('changesets.list', { statuses: ['waiting'] })).length === 2)
  repo.git('gc', '--quiet', '--prune=now')
  letChecksGo()
  expect((await Promise.all(sent)).map(({ status }) => status)).toEqual(['landed', 'landed'])
  expect([repo.show(A), repo.show(B)]).toEqual([rows({ 2: 'ada', 18: 'by hand' }), 'bo\n'])
  expect(repo.git('for-each-ref', 'refs/swarmdeck/candidates')).toBe('')
})

test('a changeset that waits for trust lands once the untrusted settings are removed', async () => {
  const { ada, repo, ends } = await withAda({ files: { 'swarmdeck.yaml': 'force: agent\n' }, trust: false })
  const waiting = await ada.land({ [A]: 'one\n' })
  expect(waiting.waiting_for).toBe('trust')
  repo.git('rm', '--quiet', 'swarmdeck.yaml')
  expect(await ends(waiting)).toEqual(['landed'])
})
