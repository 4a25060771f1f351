import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { serveWorkspace } from '../../testing/host'
import { clonesOf } from '../../testing/machines'
import { rows, sandbox } from '../../testing/sandbox'

/** `forge` stands for the people who review and merge. The host knows the remote by an address that git maps to it. */
async function team() {
  const box = sandbox()
  const settings = 'remote: origin\npull_requests: true'
  const { remote, clone } = clonesOf(box, { 'a.txt': rows(), 'b.txt': rows(), 'swarmdeck.yaml': settings })
  const [repo, forge] = [clone('shop'), clone('forge')]
  const address = 'https://me:hunter2@code.invalid/acme/shop.git'
  repo.git('config', `url.${remote.dir}.insteadOf`, address)
  repo.git('remote', 'set-url', 'origin', address)
  const host = await serveWorkspace(repo.dir)
  const [ada, bo] = await host.agents('ada', 'bo')
  const squash = (branch: string) => {
    forge.git('fetch', '--quiet')
    forge.git('merge', '--quiet', '--squash', `origin/${branch}`)
    forge.git('commit', '--quiet', '--message=Squashed')
    forge.git('push', '--quiet')
  }
  return { remote, forge, host, ada, bo, squash }
}

test('a task lands on its own branch, goes on there, and still hears of the real target', async () => {
  const { remote, forge, ada, squash } = await team()
  const main = remote.head()
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const first = await ada.land({ 'a.txt': rows({ 1: 'one' }) }, { done: false })
  const branch = first.target_ref
  expect(branch).toMatch(/^swarmdeck\/bill-42-\w{6}$/)
  expect(first.compare_url).toBe(`https://code.invalid/acme/shop/compare/main...${branch}?expand=1`)
  expect((await ada.call('task_sync')).base).toBe(first.commits[0].commit)
  await ada.land({ 'a.txt': rows({ 1: 'one', 2: 'two' }) }, { done: false })
  expect([remote.head(), remote.git('rev-list', '--count', `main..${branch}`)]).toEqual([main, '2'])

  forge.commit({ 'b.txt': rows({ 20: 'forge' }) })
  forge.git('push', '--quiet')
  const stopped = await ada.land({ 'b.txt': rows({ 1: 'ada' }) }, { done: false })
  expect(stopped.stopped_by).toMatchObject([{ level: 'landed', commit: forge.head() }])

  squash(branch)
  const next = await ada.land({ 'c.txt': 'more' })
  expect([next.target_ref, remote.git('diff', '--name-only', `main..${next.target_ref}`)]).toEqual([
    `${branch}-2`,
    'c.txt',
  ])
})

test.each(['merge', 'squash', 'delete'])('files stay in flight, also over a restart, until a %s', async (how) => {
  const { remote, forge, host, ada, bo, squash } = await team()
  const { target_ref: branch } = await ada.land({ 'a.txt': rows({ 1: 'ada' }) })
  await host.restart()
  const stopped = await bo.land({ 'a.txt': rows({ 20: 'bo' }) })
  expect(stopped.stopped_by).toMatchObject([{ level: 'same_file', agent: 'ada' }])
  await bo.call('withdraw', { changeset: stopped.changeset })
  expect((await bo.call('who')).sessions).toMatchObject([{ agent: 'ada', untrusted: { unmerged_branch: branch } }])

  if (how === 'merge') remote.git('update-ref', 'refs/heads/main', branch)
  else if (how === 'delete') remote.git('branch', '-D', branch)
  else {
    squash(branch)
    forge.commit({ 'a.txt': rows({ 1: 'changed again' }) })
    forge.git('push', '--quiet')
  }
  await bo.call('meta_sync')
  expect((await bo.call('who')).sessions).toEqual([])
})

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
