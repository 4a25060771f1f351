import { expect, test } from 'vitest'
import { checkSettings } from '../../testing/checks'
import { testHost } from '../../testing/host'
import { manyRepos } from '../../testing/many-repos'
import { rows } from '../../testing/sandbox'

test('a revert keeps later work, happens once, and lets the same work be sent again', async () => {
  const host = await testHost()
  const [bo, cy] = await host.agents('bo', 'cy')
  const work = { 'src/a.txt': rows({ 3: 'bo' }), new: 'bo\n' }
  const { changeset } = await bo.land(work, { done: false })
  await cy.land({ 'docs/c.txt': 'cy\n' })
  host.repo.commit({ 'src/a.txt': rows({ 3: 'bo', 15: 'by hand' }) })
  const revert = () => host.operator.request('changesets.revert', { changesets: [changeset], reason: 'Too early' })
  for (const view of [...(await Promise.all([revert(), revert()])), await revert()])
    expect(view).toMatchObject({ changeset, status: 'reverted', by: 'operator', reason: 'Too early' })
  expect(host.repo.git('log', '-2', '--format=%s')).toBe('Revert "Change by bo"\nEdit by hand')
  expect([host.repo.read('src/a.txt'), host.repo.git('ls-files', 'new')]).toEqual([rows({ 15: 'by hand' }), ''])
  expect((await bo.call('task_end')).text).toContain('was reverted by operator. Too early')
  expect((await bo.land({ new: 'bo\n' })).status).toBe('landed')
})

test('the original counts as reverted only once the revert has landed, also after a restart', async () => {
  const host = await testHost()
  const { changeset } = await (await host.agent('bo')).land({ new: 'bo\n' })
  const status = async () => (await host.operator.request('changesets.get', { changeset })).status
  await host.operator.request('pause.set', { paused: true })
  const revert = await host.operator.request('changesets.revert', { changesets: [changeset] })
  expect([revert.waiting_for, revert.reverts, await status()]).toEqual(['pause', [changeset], 'landed'])
  await host.restart()
  await host.operator.request('pause.set', { paused: false })
  await expect.poll(status).toBe('reverted')
})

test('a revert must pass the gates, and needs no review', async () => {
  const host = await testHost({ files: checkSettings('test -e needed', 'gate: true', 'review: { refs: [main] }\n') })
  const { changeset } = await (await host.agent('bo')).land({ needed: '1\n' })
  await host.operator.request('changesets.review', { changeset, verdict: 'approve' })
  expect((await host.operator.request('changesets.revert', { changesets: [changeset] })).status).toBe('failed_checks')
})

test("all of an agent's work is previewed and reverted, but for what others have built on", async () => {
  const host = await testHost()
  const { operator, repo } = host
  const bo = await host.agent('bo')
  const ids: string[] = []
  for (const files of [
    { 'src/a.txt': rows({ 3: 'one' }) },
    { 'src/b.txt': rows({ 3: 'bo' }) },
    { 'src/a.txt': rows({ 3: 'two' }) },
  ])
    ids.unshift((await bo.land(files as Record<string, string>)).changeset)
  const head = repo.commit({ 'src/b.txt': rows({ 3: 'by hand' }) })
  const preview = await operator.request('reverts.preview', { agent: 'bo' })
  expect(preview.changesets.map(({ conflicts }) => conflicts)).toEqual([[], ['src/b.txt'], []])
  expect(preview.diff).toContain('-two\n+row 3\n')
  const { session } = await operator.request('changesets.get', { changeset: ids[0]! })
  expect((await operator.request('reverts.preview', { session: session! })).changesets).toHaveLength(1)
  await expect(operator.request('changesets.revert', { changesets: ids })).rejects.toThrow('same lines of src/b.txt')
  expect(repo.head()).toBe(head)

  await operator.request('changesets.revert', { changesets: [ids[2]!, ids[0]!] })
  expect([repo.read('src/a.txt'), repo.head('HEAD~2')]).toEqual([rows(), head])
  const { changeset, status } = await operator.request('changesets.revert', { changesets: [ids[1]!] })
  expect(status).toBe('conflict')
  await operator.request('changesets.resolve', { changeset, resolutions: [{ path: 'src/b.txt', content: rows() }] })
  expect(await operator.request('changesets.list', { agent: 'bo', statuses: ['reverted'] })).toHaveLength(3)
})

test('a changeset in several projects is reverted in all of them', async () => {
  const { host, ada, api, lib } = await manyRepos()
  const { changeset } = await ada.land({ 'api/README': 'v2\n', 'lib/README': 'v2\n' })
  await host.operator.request('changesets.revert', { changesets: [changeset] })
  expect([api.read('README'), lib.read('README')]).toEqual(['api\n', 'lib\n'])
})

test('work that the revert of a revert has brought back is not reported as undone', async () => {
  const host = await testHost()
  const { operator, repo } = host
  const { changeset } = await (await host.agent('bo')).land({ new: 'bo\n' })
  const revert = (id: string) => operator.request('changesets.revert', { changesets: [id] })
  const newest = async () => (await operator.request('changesets.list', { statuses: ['landed'] }))[0]!.changeset
  await revert(changeset)
  await revert(await newest())
  await expect(revert(changeset)).rejects.toThrow(`${await newest()} has brought its changes back`)
  await revert(await newest())
  expect([(await revert(changeset)).status, repo.git('ls-files', 'new')]).toEqual(['reverted', ''])
})
