import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { failWrites, fillDisk } from '../testing/faults'
import { type TestHost, testHost } from '../testing/host'
import { rows, writeFiles } from '../testing/sandbox'
import { startInWorktree } from '../testing/worktree'
import { putBack } from './publish/put-back'

const edit = { 'src/a.txt': rows({ 1: 'ada' }) }

async function standing({ operator }: TestHost) {
  const [sessions, changesets] = [
    await operator.request('sessions.list', {}),
    await operator.request('changesets.list', {}),
  ]
  return [
    sessions.map(({ session, base }) => [session, base]),
    changesets.map(({ changeset, status }) => [changeset, status]),
  ]
}

test('a full disk refuses a land in so many words, reads go on, and nothing of it stays', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const large = { 'large.txt': 'x'.repeat(1 << 20) }
  const makeRoom = fillDisk(host.core.store)
  expect((await ada.land(large)).error).toMatchObject({
    code: 'disk_full',
    message: expect.stringContaining(host.info.state_dir),
    hint: 'Free some space, then try again.',
  })
  expect((await ada.call('list_files')).files).toHaveLength(3)
  expect(await standing(host)).toEqual([[], []])
  makeRoom()
  expect((await ada.land(large)).status).toBe('landed')
})

test.each([
  ['INSERT ON land_intents', '1'],
  ['INSERT ON lands', '2'],
  ['DELETE ON land_intents', '2'],
])('when %s fails, memory agrees with the database, and the same call lands once', async (write, commits) => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const { session } = await ada.start('Round totals')
  const mend = failWrites(host.core.store, write)
  const failed = await ada.land(edit, { request_id: 'r' })
  expect([failed.status, host.repo.git('rev-list', '--count', 'main')]).toEqual(['failed', commits])
  expect(failed.text.includes('may be on the branch')).toBe(commits === '2')
  expect((await ada.call('who')).sessions).toMatchObject([{ session }])
  mend()
  expect(await ada.land(edit, { request_id: 'r' })).toMatchObject({ status: 'landed', changeset: failed.changeset })
  expect([host.repo.git('rev-list', '--count', 'main'), host.repo.git('status', '--porcelain')]).toEqual(['2', ''])
  const before = await standing(host)
  await host.restart()
  expect(await standing(host)).toEqual(before)
})

test('a worktree outlasts a land whose outcome could not be stored, and follows it later', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round totals')
  tree.write(edit)
  const mend = failWrites(host.core.store, 'DELETE ON land_intents')
  expect((await ada.try('commit_and_land')).status).toBe('failed')
  mend()
  await host.restart()
  expect((await ada.call('commit_and_land')).status).toBe('landed')
  expect([tree.head(), host.repo.git('rev-list', '--count', 'main')]).toEqual([host.repo.head(), '2'])
})

test('a repository that vanishes is named, and its changeset lands when it is back', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  await host.operator.request('pause.set', { paused: true })
  const { changeset } = await ada.land(edit)
  const [git, away] = [path.join(host.repo.dir, '.git'), path.join(host.box.root, 'away')]
  fs.renameSync(git, away)
  await host.operator.request('pause.set', { paused: false })
  const failed = await ada.try('changeset_status', { changeset, wait_s: 30 })
  expect([failed.status, failed.error.message]).toEqual(['failed', expect.stringMatching(/repository/)])
  fs.renameSync(away, git)
  expect((await ada.call('commit_and_land', { changeset })).status).toBe('landed')
})

test("a repository that cannot be written gives git's words, and the changeset is kept", async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  // Permissions do not hold the root user back, and a file in the folder's place does.
  const packs = path.join(host.repo.dir, '.git/objects/pack')
  fs.rmdirSync(packs)
  fs.writeFileSync(packs, '')
  const failed = await ada.land(edit)
  expect([failed.status, failed.error.message]).toEqual(['failed', expect.stringContaining('objects/pack')])
  expect(failed.error.message.length).toBeLessThan(1000)
  fs.rmSync(packs)
  await host.restart()
  expect((await ada.call('commit_and_land', { changeset: failed.changeset })).status).toBe('landed')
})

test.each([
  { before: 'n', after: 'n/one', mine: 'n/mine' },
  { before: 'n/one', after: 'n', mine: 'n' },
])("putting $before back does not clear away the user's $mine", async ({ before, after, mine }) => {
  const { repo, core } = await testHost({ files: { [before]: 'before\n' } })
  const from = repo.head()
  fs.rmSync(path.join(repo.dir, 'n'), { recursive: true })
  const to = repo.commit({ [after]: 'after\n' })
  repo.git('reset', '--soft', from)
  writeFiles(repo.dir, { [mine]: 'mine\n' })
  await putBack(core.repositories.at(repo.dir), { dir: repo.dir, head: from, from, to, adopted: [] })
  expect([repo.read(mine), repo.git('diff', '--cached')]).toEqual(['mine\n', ''])
})
