import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { rows } from '../testing/sandbox'

async function past(agent, landing) {
  const result = await landing
  return result.status === 'stopped'
    ? agent.try('commit_and_land', { changeset: result.changeset, force: true })
    : result
}

async function inConflict() {
  const host = await testHost()
  const ada = await host.agent('ada')
  await ada.start('Round invoice totals')
  host.repo.commit({ 'src/a.txt': rows({ 5: 'by hand', 20: 'also by hand' }) })
  const conflict = await past(ada, ada.land({ 'src/a.txt': rows({ 5: 'ada' }), 'docs/c.txt': 'clean\n' }))
  return { host, ada, conflict, changeset: conflict.changeset }
}

test('a conflict names its hunks, and a replace on the marked file lands it with the rest', async () => {
  const { host, ada, conflict, changeset } = await inConflict()
  const hunks = [{ line: 5, base: 'row 5\n', ours: 'by hand\n', theirs: 'ada\n' }]
  expect(conflict).toMatchObject({ isError: true, conflicts: [{ path: 'src/a.txt', kind: 'content', hunks }] })
  const resolve = (...resolutions) => ada.try('resolve_and_land', { changeset, resolutions })
  expect((await resolve()).error.code).toBe('unresolved')
  expect((await resolve({ path: 'docs/c.txt', content: 'x' })).error.message).toMatch(/no conflict/)
  expect((await resolve({ path: 'src/a.txt', replace: [{ old: 'ada\n', new: '' }] })).error.code).toBe(
    'leftover_markers',
  )
  const old = '<<<<<<< ours\nby hand\n||||||| base\nrow 5\n=======\nada\n>>>>>>> theirs\n'
  expect(await resolve({ path: 'src/a.txt', replace: [{ old, new: 'both\n' }] })).toMatchObject({
    status: 'landed',
    changeset,
  })
  expect([host.repo.read('src/a.txt'), host.repo.read('docs/c.txt')]).toEqual([
    rows({ 5: 'both', 20: 'also by hand' }),
    'clean\n',
  ])
})

test('the operator resolves a conflict by taking one side', async () => {
  const { host, changeset } = await inConflict()
  await host.restart()
  expect((await host.operator.request('changesets.merged', { changeset, path: 'src/a.txt' })).content).toContain(
    '=======',
  )
  await host.operator.request('changesets.resolve', { changeset, resolutions: [{ path: 'src/a.txt', take: 'ours' }] })
  expect(host.repo.git('show', '--format=', '--name-only')).toBe('docs/c.txt')
})

test('an edit follows a rename', async () => {
  const host = await testHost({ files: { 'src/a.txt': rows({ 10: 'unlike the others' }) } })
  const ada = await host.agent('ada')
  await ada.start('Round invoice totals')
  host.repo.git('mv', 'src/a.txt', 'moved.txt')
  host.repo.commit({})
  await past(ada, ada.land({ 'src/a.txt': rows({ 1: 'ada', 10: 'unlike the others' }) }))
  expect(host.repo.read('moved.txt')).toContain('ada')
  expect(fs.existsSync(path.join(host.repo.dir, 'src/a.txt'))).toBe(false)
})

test('of the file n and the folder n, one lands and the other is a conflict', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('Round invoice totals')
  await bo.start('Rename the logger')
  const results = await Promise.all([past(ada, ada.land({ n: 'file\n' })), past(bo, bo.land({ 'n/one': 'inner\n' }))])
  expect(results.map(({ status }) => status).toSorted((a, b) => a.localeCompare(b))).toEqual(['conflict', 'landed'])
  expect(results.flatMap((result) => result.conflicts ?? [])).toMatchObject([{ path: 'n', kind: 'file/directory' }])
})

test("any interleaving of lands gives the tree that git's own merges give, and conflicts where they do", async () => {
  const host = await testHost()
  const { repo } = host
  const agents = await host.agents('a0', 'a1', 'a2', 'a3')
  const oracle = host.box.repo('oracle')
  const names = ['one', 'two', 'dir/three']
  const change = fc.record({ name: fc.constantFrom(...names, 'added'), row: fc.constantFrom(0, 1, 2, 9, 20) })
  const work = fc.uniqueArray(change, { minLength: 1, maxLength: 2, selector: ({ name }) => name })
  const contentOf = (file, replaced) => rows(replaced).replaceAll('row', file)
  let round = 0
  const property = fc.asyncProperty(fc.array(work, { minLength: 2, maxLength: 4 }), async (works) => {
    const folder = `round${++round}`
    const files = Object.fromEntries(names.map((name) => [`${folder}/${name}`, contentOf(name, {})]))
    const base = repo.commit({ ...files, [`${folder}/dir/stays`]: 'x' })
    const sent = works.map((changes, index) =>
      changes.map(({ name, row }) => ({
        path: `${folder}/${name}`,
        ...(row === 0 && name !== 'added'
          ? { delete: true }
          : { content: contentOf(name, { [row || 5]: `by ${index}` }) }),
      })),
    )
    const results = await Promise.all(
      sent.map((changes, index) => past(agents[index], agents[index].try('commit_and_land', { changes, base }))),
    )
    oracle.git('fetch', '--quiet', repo.dir, 'main')
    const branches = sent.map((changes) => {
      oracle.git('switch', '--quiet', '--detach', base)
      for (const { path: file, content } of changes as { path: string; content?: string }[])
        if (content === undefined) oracle.git('rm', '--quiet', file)
        else oracle.write({ [file]: content })
      return oracle.commit({})
    })
    oracle.git('switch', '--quiet', '--detach', base)
    for (const commit of repo.git('rev-list', '--reverse', `${base}..main`).split('\n'))
      oracle.git(
        'merge',
        '--quiet',
        '--no-edit',
        branches[results.findIndex((one) => one.commits?.[0].commit === commit)],
      )
    expect(repo.head('main^{tree}')).toBe(oracle.head('HEAD^{tree}'))
    expect(repo.git('status', '--porcelain')).toBe('')
    for (const [index, { status, changeset }] of results.entries()) {
      const merge = () => oracle.git('merge-tree', '--write-tree', 'HEAD', branches[index])
      if (status === 'conflict') expect(merge).toThrow(/merge-tree/)
      else expect(merge()).toBe(repo.head('main^{tree}'))
      if (status !== 'landed') await agents[index].call('withdraw', { changeset })
    }
  })
  await fc.assert(property, { seed: 7, numRuns: 15, endOnFailure: true })
})

test('a conflicted file that is not UTF-8 is resolved with its other bytes as they were', async () => {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  const latin = (last: string) => Buffer.from(`caf\xe9\n\n\n${last}\n`, 'latin1')
  repo.commit({ menu: latin('base') })
  await ada.start('Reprice the menu', { paths: ['menu'] })
  repo.commit({ menu: latin('hand') })
  await ada.call('overlaps')
  const changes = [{ path: 'menu', content_base64: latin('ada').toString('base64') }]
  const { changeset } = await ada.try('commit_and_land', { changes })
  const { content, not_utf8 } = await ada.call('read_file', { path: 'menu', changeset })
  expect(not_utf8).toBe(true)
  const replace = [{ old: content.slice(content.indexOf('<<<<<<<')), new: 'both\n' }]
  await ada.call('resolve_and_land', { changeset, resolutions: [{ path: 'menu', replace }] })
  expect(fs.readFileSync(path.join(repo.dir, 'menu'))).toEqual(latin('both'))
})
