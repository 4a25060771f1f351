import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { rows } from '../testing/sandbox'
import { startInWorktree } from '../testing/worktree'

const price = (name: string) => ({ 'src/price.ts': `export function ${name}() {}\n` })
const CALLER = { 'src/cart.ts': "import { parsePrice } from './price'\nparsePrice()\n" }

async function pair(settings = 'stop_on: conflict\n') {
  const host = await testHost({
    files: { 'swarmdeck.yaml': settings, ...price('parsePrice'), 'db/0007_orders.sql': '' },
  })
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('Round invoice totals')
  await bo.start('Rename the logger')
  return { host, repo: host.repo, ada, bo }
}

test('work that merges is told and lands, and work that does not answers conflict at once', async () => {
  const { host, ada, bo } = await pair()
  const cy = await host.agent('cy')
  await cy.start('Count the rows', { paths: ['src/a.txt'] })
  expect(await ada.land({ 'src/a.txt': rows({ 1: 'ada' }) }, { done: false })).toMatchObject({
    status: 'landed',
    notices: [{ level: 'same_file', stops: false }],
  })
  expect((await cy.call('overlaps')).overlaps).toMatchObject([{ level: 'landed', stops: false }])
  expect((await bo.land({ 'src/a.txt': rows({ 20: 'bo' }) })).status).toBe('landed')
  await ada.start('Round invoice totals', { claims: ['src/a.txt'] })
  expect((await cy.land({ 'src/a.txt': rows({ 1: 'cy' }) })).status).toBe('conflict')
})

test("a claim and a duplicate's land still stop", async () => {
  const { host } = await pair()
  const [bo, cy, dee] = await host.agents('bob', 'cy', 'dee')
  await bo.start('Shorten the tokens', { task_key: 'T-1' })
  await cy.start('Cut each token down', { task_key: 'T-1' })
  await cy.land({ 'src/a.txt': 'cy\n' })
  await dee.start('Write the manual', { claims: ['docs'] })
  const { stopped_by } = await bo.land({ 'docs/c.txt': 'bo\n' })
  expect(stopped_by.map(({ level }) => level)).toEqual(['landed', 'claimed'])
})

test.each([
  ['a use', price('readPrice'), CALLER, 'them'],
  ['a rename', CALLER, price('readPrice'), 'me'],
])('%s is stopped by the commit that it breaks with, and force lands it', async (_, landed, mine, changed_by) => {
  const { repo, bo } = await pair()
  const [file, text] = Object.entries(landed)[0]
  repo.commit(landed)
  const commit = repo.git('rev-parse', 'HEAD').trim()
  repo.commit({ [file]: `// Later.\n${text}` })
  const stopped = await bo.land(mine)
  expect(stopped.stopped_by).toMatchObject([{ level: 'breaks', commit, changed_by, untrusted: { name: 'parsePrice' } }])
  expect((await bo.land(mine, { force: true })).status).toBe('landed')
})

test('a name that was put back breaks nothing', async () => {
  const { repo, bo } = await pair()
  repo.commit(price('readPrice'))
  repo.commit(price('parsePrice'))
  expect((await bo.land(CALLER)).status).toBe('landed')
})

test('a second file with one number is stopped, and lands under the next', async () => {
  const { ada, bo } = await pair()
  await ada.land({ 'db/0008_totals.sql': 'a\n' })
  const { stopped_by } = await bo.land({ 'db/0008_logs.sql': 'b\n' })
  expect(stopped_by).toMatchObject([{ level: 'same_number', untrusted: { other_path: 'db/0008_totals.sql' } }])
  expect((await bo.land({ 'db/0009_logs.sql': 'b\n' })).status).toBe('landed')
})

test('a broken name does not hide a taken number', async () => {
  const { ada, bo } = await pair()
  await ada.land({ ...price('readPrice'), 'db/0008_totals.sql': 'a\n' })
  const { stopped_by, text } = await bo.land({ ...CALLER, 'db/0008_logs.sql': 'b\n' })
  expect(stopped_by).toMatchObject([{ level: 'breaks', untrusted: { same_number: 'db/0008_totals.sql' } }])
  expect(text).toContain('a file with the same number')
})

test('by default a broken name is told and stops nothing', async () => {
  const { host, ada } = await pair('force: agent\n')
  const cy = await host.agent('cy')
  const tree = await startInWorktree(cy, 'Add a cart')
  tree.write(CALLER)
  await ada.land(price('readPrice'))
  const landed = await cy.call('commit_and_land', { message: 'Add a cart' })
  expect(landed).toMatchObject({ status: 'landed', notices: [{ level: 'breaks', stops: false }] })
})

test('by default a stop that would not merge leads to the resolve, and not to force', async () => {
  const { repo, ada, bo } = await pair('force: agent\n')
  await ada.land({ 'src/a.txt': rows({ 1: 'ada' }) })
  const stopped = await bo.land({ 'src/a.txt': rows({ 1: 'bo' }) })
  expect(stopped).toMatchObject({
    status: 'stopped',
    would_conflict: ['src/a.txt'],
    next: { tool: 'resolve_and_land' },
  })
  const resolutions = [{ path: 'src/a.txt', content: rows({ 1: 'both' }) }]
  expect((await bo.call('resolve_and_land', { ...stopped.next.arguments, resolutions })).status).toBe('landed')
  expect(repo.show('src/a.txt')).toBe(rows({ 1: 'both' }))
})

test('a duplicate by wording is told again once it shares a file', async () => {
  const { host } = await pair()
  const [ada, bo] = await host.agents('cy', 'dee')
  await ada.start('Refuse expired tokens at the login page')
  await bo.start('Refuse expired tokens on the login page')
  expect((await ada.call('who')).notices).toMatchObject([{ level: 'possible_duplicate' }])
  await ada.start('Refuse expired tokens at the login page', { paths: ['src/a.txt'] })
  await bo.start('Refuse expired tokens on the login page', { paths: ['src/a.txt'] })
  const { notices, text } = await ada.call('who')
  expect(notices).toMatchObject([{ level: 'possible_duplicate', untrusted: { path: 'src/a.txt' } }])
  expect(text).toContain('and work on a path of yours')
  expect((await ada.call('who')).notices ?? []).toEqual([])
})
