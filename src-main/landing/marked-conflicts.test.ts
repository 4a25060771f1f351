import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { MAX_BLOB_BYTES, Objects } from '../base/git/objects'
import { testHost } from '../testing/host'
import { landPast, startInWorktree } from '../testing/worktree'

async function inConflict(base: string, ours: string, theirs: string) {
  const host = await testHost({ files: { page: Buffer.from(base, 'latin1') } })
  const ada = await host.agent('ada')
  await ada.start('Rename the shop')
  host.repo.commit({ page: Buffer.from(ours, 'latin1') })
  const changes = [{ path: 'page', content_base64: Buffer.from(theirs, 'latin1').toString('base64') }]
  return { host, ada, answer: await landPast(ada, { changes }) }
}

test('a row of = is text in a hunk, and a separator that is left is refused', async () => {
  const [base, ours, theirs] = ['Shop\n=======\nOld\n', 'Web\n===\nAll\n', 'Billing\n=======\nSome\n']
  const { ada, answer } = await inConflict(base, ours, theirs)
  expect(answer.conflicts[0].hunks).toEqual([{ line: 1, base, ours, theirs }])
  const resolve = (content) =>
    ada.try('resolve_and_land', { changeset: answer.changeset, resolutions: [{ path: 'page', content }] })
  expect((await resolve(`=======\n${theirs}`)).error.code).toBe('leftover_markers')
  expect((await resolve(theirs)).status).toBe('landed')
})

test('taking a side of a file that is not UTF-8 keeps what merged cleanly', async () => {
  const { host, answer } = await inConflict('caf\xe9\n\n\nbase', 'th\xe9\n\n\nhand', 'caf\xe9\n\n\nada')
  const resolutions = [{ path: 'page', take: 'theirs' as const }]
  await host.operator.request('changesets.resolve', { changeset: answer.changeset, resolutions })
  expect(fs.readFileSync(path.join(host.repo.dir, 'page'), 'latin1')).toBe('th\xe9\n\n\nada')
})

test('taking a side of a text that is too large to read is refused, since it would drop what merged cleanly', async () => {
  const middle = `\n\n${'x'.repeat(MAX_BLOB_BYTES)}\n\n`
  const host = await testHost({ files: { page: `base${middle}base` } })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Rename the shop')
  tree.write({ page: `ada${middle}base` })
  const head = host.repo.commit({ page: `hand${middle}hand` })
  const { changeset } = await landPast(ada)
  const taking = host.operator.request('changesets.resolve', {
    changeset,
    resolutions: [{ path: 'page', take: 'theirs' }],
  })
  await expect(taking).rejects.toThrow('too large')
  expect(host.repo.head()).toBe(head)
})

test("a sync's separator does not land, and the agent's own heading does", async () => {
  const host = await testHost({ files: { page: 'Shop\n' } })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Rename the shop')
  tree.write({ page: 'Billing\n=======\n' })
  host.repo.commit({ page: 'Web\n' })
  await ada.call('task_sync')
  tree.write({ page: 'Web\n=======\nBilling\n=======\n' })
  expect((await landPast(ada)).error.code).toBe('conflict_markers')
  tree.write({ page: 'Billing\n=======\n' })
  expect((await landPast(ada)).status).toBe('landed')
})

test('a conflict in a large file is never read into the host', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Train the model')
  tree.write({ model: Buffer.alloc(MAX_BLOB_BYTES + 1, '\0a') })
  host.repo.commit({ model: Buffer.alloc(MAX_BLOB_BYTES + 1, '\0b') })
  const reads = vi.spyOn(Objects.prototype, 'blob')
  const { status, changeset } = await landPast(ada)
  expect(status).toBe('conflict')
  expect(await ada.call('read_file', { path: 'model', changeset })).toMatchObject({ too_large: true })
  expect((await ada.call('task_sync')).conflicts).toMatchObject([{ path: 'model' }])
  expect(reads.mock.settledResults.filter(({ value }) => value.length > MAX_BLOB_BYTES)).toHaveLength(0)
  reads.mockRestore()
})
