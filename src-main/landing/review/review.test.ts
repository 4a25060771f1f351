import { expect, test } from 'vitest'
import { failWrites } from '../../testing/faults'
import { testHost } from '../../testing/host'
import { rows } from '../../testing/sandbox'

async function reviewed(files: Record<string, string> = {}) {
  const settings = 'review: { refs: [main], auto: [docs_only, whitespace_only], docs: ["docs/**"] }\n'
  const owners = { 'src/OWNERS': 'ada\nbo\n', CODEOWNERS: '/lib/ @cy\n' }
  const host = await testHost({ files: { 'swarmdeck.yaml': settings, ...owners, ...files } })
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  return { host, ada, bo, cy }
}

test('each path needs an owner other than the author, who is asked once', async () => {
  const { host, ada, bo, cy } = await reviewed()
  const { changeset, reason } = await ada.land({ 'src/a.txt': 'new\n', 'lib/x': 'new\n', 'docs/c.txt': 'new\n' })
  expect(reason).toBe('2 files need the approval of an owner (bo, cy) or the operator.')
  await host.restart()
  expect((await ada.try('review', { changeset, verdict: 'approve' })).error.code).toBe('own_changeset')
  const first = await bo.call('review', { changeset, verdict: 'approve', comment: 'Fine by me' })
  expect(first).toMatchObject({ status: 'waiting', notices: [{ level: 'message', changeset }] })
  expect((await cy.call('review', { changeset, verdict: 'approve' })).status).toBe('landed')
  expect((await ada.call('who')).text).toContain('Fine by me')
})

test("an owner's rejection blocks, and a stranger's does nothing", async () => {
  const { host, ada, bo, cy } = await reviewed()
  const { changeset } = await ada.land({ 'src/a.txt': 'new\n' })
  expect((await cy.try('review', { changeset, verdict: 'reject' })).error.code).toBe('not_owner')
  await bo.try('review', { changeset, verdict: 'reject', comment: 'Keep the rows' })
  await expect(host.operator.request('changesets.review', { changeset, verdict: 'approve' })).rejects.toThrow(
    'rejected',
  )
  const again = await ada.try('commit_and_land', { changeset, force: true })
  expect(again).toMatchObject({ isError: true, status: 'rejected', by: 'bo', reason: 'Keep the rows' })
})

test('owners are read from the target, and no auto rule covers an owners file or a mode', async () => {
  const { ada, cy } = await reviewed()
  const { changeset } = await ada.land({ 'src/OWNERS': 'cy\n', 'src/a.txt': 'new\n' })
  expect((await cy.try('review', { changeset, verdict: 'approve' })).error.code).toBe('not_owner')
  expect((await ada.land({ 'docs/OWNERS': 'ada\n' })).waiting_for).toBe('review')
  const changes = [{ path: 'docs/run', content: 'x', executable: true }]
  expect((await ada.call('commit_and_land', { changes })).waiting_for).toBe('review')
  expect((await ada.land({ 'src/b.txt': rows({ 2: 'row 2  ' }), 'docs/new': 'x' })).status).toBe('landed')
  expect((await ada.land({ 'lib/x': 'x' }, { target_ref: 'side', create_ref: true })).status).toBe('landed')
})

test('an approval lapses when a conflict is resolved', async () => {
  const { host, ada, bo } = await reviewed()
  const { changeset } = await ada.land({ 'src/a.txt': rows({ 3: 'ada' }) })
  host.repo.commit({ 'src/a.txt': rows({ 3: 'by hand' }) })
  const toReviewer = await bo.call('review', { changeset, verdict: 'approve' })
  expect(toReviewer).toMatchObject({ status: 'stopped', guidance: expect.stringContaining("It is ada's") })
  expect(toReviewer.reviews).toEqual([{ by: 'bo', verdict: 'approve', untrusted: {} }])
  expect((await ada.try('commit_and_land', { changeset, force: true })).status).toBe('conflict')
  const resolutions = [{ path: 'src/a.txt', content: rows({ 3: 'both' }) }]
  const resolved = await ada.call('resolve_and_land', { changeset, resolutions })
  expect(resolved).toMatchObject({ waiting_for: 'review', reviews: [{ by: 'bo', lapsed: true }] })
  const approve = (revision: number) =>
    host.operator.request('changesets.review', { changeset, verdict: 'approve', revision })
  await expect(approve(1)).rejects.toThrow('has changed since you read it')
  expect((await approve(2)).status).toBe('landed')
})

test('an edit that follows a rename out of the docs needs the owners there', async () => {
  const { host, ada, cy } = await reviewed({ 'lib/x': 'x\n' })
  await ada.start('Mend a row')
  host.repo.git('mv', 'docs/c.txt', 'lib/c.txt')
  host.repo.commit({ 'docs/other': 'x\n' })
  const { changeset } = await ada.land({ 'docs/c.txt': rows({ 3: 'ada' }) })
  expect((await ada.call('commit_and_land', { changeset, force: true })).waiting_for).toBe('review')
  expect((await cy.call('review', { changeset, verdict: 'approve' })).status).toBe('landed')
})

test("a revoked agent is not asked to review, and its waiting work does not land, unlike a stopped agent's", async () => {
  const { host, ada, bo } = await reviewed()
  const { operator } = host
  await operator.request('agents.revoke', { name: 'cy' })
  expect((await ada.land({ 'lib/x': 'x\n' })).reason).toBe('1 file needs the approval of the operator.')
  await operator.request('pause.set', { paused: true })
  const [ofAda, ofBo] = [await ada.land({ 'docs/ada': 'x\n' }), await bo.land({ 'docs/bo': 'x\n' })]
  const mend = failWrites(host.core.store, 'UPDATE ON changesets')
  await expect(operator.request('agents.revoke', { name: 'ada' })).rejects.toThrow()
  expect(host.core.agents.get('ada').revoked).toBe(false)
  mend()
  await operator.request('agents.revoke', { name: 'ada' })
  await operator.request('agents.stop', { name: 'bo' })
  await operator.request('pause.set', { paused: false })
  expect((await bo.call('changeset_status', { changeset: ofBo.changeset, wait_s: 15 })).status).toBe('landed')
  const discarded = await operator.request('changesets.get', { changeset: ofAda.changeset })
  expect(discarded).toMatchObject({ status: 'discarded', reason: 'ada was revoked.' })
  expect((await operator.request('changesets.diff', { changeset: ofAda.changeset })).diff).toContain('docs/ada')
})

test('an owner with only the swarm tools can read what it is asked to review, and a stranger cannot', async () => {
  const { host, ada, cy } = await reviewed({ 'src/OWNERS': 'dee\n' })
  const dee = await host.agent('dee', ['swarm'])
  const { changeset } = await ada.land({ 'src/a.txt': rows({ 3: 'ada' }) })
  expect((await dee.call('who')).text).toContain('changeset_status and diff: true')
  expect((await dee.call('changeset_status', { changeset, diff: true })).diff).toContain('-row 3\n+ada')
  expect((await dee.call('changeset_status', { changeset, diff: true, offset: 4 })).diff).toMatch(/^@@/)
  expect((await cy.try('changeset_status', { changeset, diff: true })).error.code).toBe('not_yours')
})

test("the operator's rejection is an instruction, and an owner's is data", async () => {
  const { host, ada, bo } = await reviewed()
  const verdict = { verdict: 'reject', comment: 'Keep the rows' } as const
  await bo.try('review', { changeset: (await ada.land({ 'src/a.txt': 'new\n' })).changeset, ...verdict })
  expect((await ada.call('who')).notices).toEqual([expect.not.objectContaining({ from_operator: true })])
  const { changeset } = await ada.land({ 'src/b.txt': 'new\n' })
  await host.operator.request('changesets.review', { changeset, ...verdict })
  expect((await ada.call('who')).notices).toMatchObject([
    { from_operator: true, untrusted: { text: expect.stringContaining('Keep the rows') } },
  ])
})
