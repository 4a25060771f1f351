import { setTimeout as pause } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { stageChanges } from '../../base/git/checkout-files'
import { testHost } from '../../testing/host'
import { IdentifierSearch } from './related'

test('a pack says each thing once, and work on related files comes last', async () => {
  const files = { 'src/OWNERS': 'rhea\n', 'lib/tax.ts': 'export const roundTotal = 1\n' }
  const host = await testHost({ files })
  const together = host.repo.commit({ 'src/a.txt': '1', 'src/b.txt': '1', 'docs/c.txt': '1' }, 'Change three')
  const [ada, bo, cy, dee] = await host.agents('ada', 'bo', 'cy', 'dee')
  await cy.start('Rewrite the manual', { claims: ['docs/c.txt'] })
  await bo.start('Rename the logger', { paths: ['src/a.txt', 'docs/c.txt'] })
  await dee.start('Something else', { task_key: 'BILL-42' })
  const paths = ['src/a.txt', 'src/b.txt', 'src/new.txt']
  const { context, notices } = await ada.start('Mend roundTotal', { paths, task_key: 'BILL-42' })
  expect(context).toMatchObject({
    files: [
      { untrusted: { path: 'src/a.txt' } },
      { untrusted: { path: 'src/b.txt' } },
      { new: true, untrusted: { path: 'src/new.txt' } },
      { via: 'related', by: 'history', untrusted: { path: 'docs/c.txt' } },
      { via: 'related', by: 'identifiers', untrusted: { path: 'lib/tax.ts' } },
    ],
    owners: [{ owners: ['rhea'], untrusted: { paths } }],
    history: [{ commit: together, untrusted: { title: 'Change three', paths: paths.slice(0, 2) } }],
    in_flight: [
      { agent: 'bo', level: 'same_file', stops: true },
      { agent: 'cy', via: 'related', stops: false },
    ],
    duplicates: [{ agent: 'dee', by: 'task_key' }],
    cut: [],
    omitted: [],
  })
  expect([notices, (await ada.call('who')).notices]).toEqual([[], []])
  expect((await ada.call('task_update', { paths: ['docs/c.txt'] })).notices).toContainEqual(
    expect.objectContaining({ agent: 'cy', level: 'claimed' }),
  )
})

test('work that the budget cuts is counted, and still told as a notice', async () => {
  const host = await testHost()
  const others = await host.agents('a', 'b', 'c', 'd', 'e', 'f')
  for (const other of others) await other.start(other.name.repeat(100), { paths: ['src/a.txt'] })
  const ada = await host.agent('ada')
  const { context, notices } = await ada.start('Round totals', { paths: ['src/a.txt'], budget_bytes: 1024 })
  expect(Buffer.byteLength(JSON.stringify(context))).toBeLessThanOrEqual(1024)
  expect(context.cut).toContainEqual({ section: 'in_flight', count: 6 - context.in_flight.length })
  const told = [...context.in_flight, ...notices, ...(await ada.call('who')).notices]
  expect(told.map((notice) => notice.agent as string).toSorted()).toEqual(['a', 'b', 'c', 'd', 'e', 'f'])
})

test('a section that fails is omitted, and the rest still comes', async () => {
  const host = await testHost({ files: { OWNERS: 'x'.repeat(4 << 20) } })
  const { base, context } = await (await host.agent('ada')).start('Round totals', { paths: ['src'] })
  expect(base).toBe(host.repo.head())
  expect(context).toMatchObject({ omitted: ['owners'], omitted_because: { owners: 'too_large' } })
  expect(context.history[0].untrusted.paths).toEqual(['src/a.txt', 'src/b.txt'])
})

test('context needs no session, begins none, and refuses a bad path', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await bo.start('Refuse expired tokens at the login page')
  const { context } = await ada.call('context', { task: 'Refuse expired tokens on the login page' })
  expect(context.duplicates).toMatchObject([{ agent: 'bo', by: 'similar' }])
  expect((await ada.call('who')).sessions).toHaveLength(1)
  expect((await ada.try('context', { paths: ['src/a.txt/x'] })).error.code).toBe('bad_path')
})

test('searches for identifiers are rationed', async () => {
  const ada = await (await testHost()).agent('ada')
  const started = await Promise.all(Array.from({ length: 60 }, (_, n) => ada.start(`Mend nameOf${n}`)))
  const reasons = started.map(({ context }) => context.omitted_because?.related_by_identifiers)
  expect(reasons).toContain('busy')
  expect(reasons).toContain(undefined)
})

test('in a large repository task_start names a slow search as omitted, and the tool context waits for it', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const search = vi.spyOn(IdentifierSearch.prototype, 'files').mockImplementation(() => pause(500, ['docs/c.txt']))
  onTestFinished(() => search.mockRestore())
  const found = [{ by: 'identifiers', untrusted: { path: 'docs/c.txt' } }]
  expect((await bo.start('Mend lineTotal')).context.files).toMatchObject(found)

  // Long names make a large index of few files.
  const blob = host.repo.head('HEAD:src/a.txt')
  const paths = Array.from({ length: 3000 }, (_, n) => `${`${'x'.repeat(200)}/`.repeat(9)}${n}`)
  await stageChanges(
    host.repo.dir,
    paths.map((path) => ({ path, mode: '100644', blob })),
    blob.length,
  )
  expect((await ada.start('Rename roundTotal')).context.omitted_because).toEqual({ related_by_identifiers: 'slow' })
  expect((await ada.call('context')).context.files).toMatchObject(found)
})
