import path from 'node:path'
import { expect, test } from 'vitest'
import { serveWorkspace, testHost } from '../../../testing/host'
import { eventually, rows, sandbox } from '../../../testing/sandbox'

const files = { 'swarmdeck.yaml': 'knowledge: "."\n' }
const rounding = { title: 'Rounding', body: 'Round half to even.' }

test('a note lands, is found, promoted, shown in packs, and goes stale with its files', async () => {
  const host = await testHost({ files })
  const [ada, bo] = await host.agents('ada', 'bo')
  const { session, base } = await ada.start('Round totals')
  const { id, sha } = await ada.call('knowledge_ingest', { ...rounding, paths: ['src'] })
  expect(host.repo.head(`HEAD:notes/${id}.md`)).toBe(sha)
  expect([host.repo.git('log', '-1', '--format=%an'), host.repo.git('status', '--porcelain')]).toEqual(['ada', ''])
  expect((await ada.call('who')).sessions).toMatchObject([{ session }])
  expect((await ada.call('read_file', { path: 'src/a.txt' })).rev).toBe(base)
  expect(await ada.call('knowledge_ingest', { ...rounding, paths: ['src'] })).toMatchObject({ id, sha })

  const found = async (args: Record<string, unknown>) => (await bo.call('knowledge_search', args)).notes
  for (const args of [{}, { id }, { query: 'ÉVEN round' }, { path: 'src/a.txt' }, { path: '.' }])
    expect(await found(args)).toMatchObject([{ id, sha, promoted: false, stale: false, untrusted: rounding }])
  for (const args of [{ id: 'x' }, { query: 'half odd' }, { path: 'docs' }]) expect(await found(args)).toEqual([])

  const promoted = await bo.call('knowledge_promote', { id, sha })
  host.repo.commit({ 'docs/c.txt': 'unrelated\n' })
  const packed = async () => (await bo.call('context', { paths: ['src/a.txt'] })).context.notes
  expect(await packed()).toMatchObject([{ id, sha: promoted.sha, promoted: true, stale: false, untrusted: rounding }])
  host.repo.commit({ 'src/b.txt': 'changed\n' })
  expect(await packed()).toMatchObject([{ stale: true, untrusted: { changed: ['src'] } }])
  await bo.call('knowledge_ingest', { ...rounding, id, sha: promoted.sha })
  expect(await packed()).toMatchObject([{ stale: false, promoted: false }])
})

test('of writes from one sha exactly one lands, even where their lines would merge', async () => {
  const host = await testHost({ files })
  const ada = await host.agent('ada')
  const { id, sha } = await ada.call('knowledge_ingest', { title: 'Rows', body: rows(), id: 'rows' })
  const write = (row: number) => ada.try('knowledge_ingest', { id, sha, title: 'Rows', body: rows({ [row]: 'new' }) })
  const results = await Promise.all([5, 10, 15].map(write))
  expect(results.map((one) => String(one.error?.code ?? 'landed')).toSorted()).toEqual([
    'landed',
    'stale_sha',
    'stale_sha',
  ])
  expect(host.repo.show('notes/rows.md').match(/^new$/gm)).toHaveLength(1)
  expect(await host.operator.request('changesets.list', { statuses: ['conflict'] })).toEqual([])
  const code = async (tool: string, args: Record<string, unknown>) => (await ada.try(tool, args)).error?.code
  expect(await code('knowledge_ingest', { ...rounding, id })).toBe('stale_sha')
  expect(await code('knowledge_promote', { id, sha })).toBe('stale_sha')
  expect(await code('knowledge_promote', { id: 'none', sha })).toBe('unknown_note')
  expect(await code('knowledge_ingest', { ...rounding, id: '../src/a' })).toBe('invalid_arguments')
  expect(await code('knowledge_ingest', { ...rounding, paths: ['../x'] })).toBe('bad_path')
})

test('a note waits while lands are paused, and then lands by itself', async () => {
  const host = await testHost({ files })
  const ada = await host.agent('ada')
  await host.operator.request('pause.set', { paused: true })
  const waiting = await ada.call('knowledge_ingest', rounding)
  expect(waiting).toMatchObject({ status: 'waiting', waiting_for: 'pause', landed: false })
  expect(waiting.sha).toBeUndefined()
  await host.operator.request('pause.set', { paused: false })
  await eventually(async () => (await ada.call('knowledge_search', { id: waiting.id })).notes.length)
})

test('a note written by hand is read, goes stale, and keeps its own keys when the operator promotes it', async () => {
  const note = '\uFEFF---\r\npaths: src/a.txt\r\ntags: [tax]\r\n---\r\n# By hand\r\n'
  const host = await testHost({ files: { ...files, 'notes/old/tax.md': note } })
  const get = () => host.operator.request('notes.get', { id: 'old/tax' })
  const { id, sha, ...rest } = await get()
  expect(rest).toMatchObject({ title: 'By hand', changed: [] })
  host.repo.commit({ 'src/a.txt': 'changed\n' })
  expect(await get()).toMatchObject({ changed: ['src/a.txt'] })
  await expect(host.operator.request('notes.promote', { id, sha: '0'.repeat(40) })).rejects.toMatchObject({
    hint: expect.stringContaining('Read it again'),
  })
  await host.operator.request('notes.promote', { id, sha })
  expect(await get()).toMatchObject({ promoted: true, changed: ['src/a.txt'] })
  expect(host.repo.show('notes/old/tax.md')).toContain('- tax')
})

test('with no knowledge project the tools say what to set, and packs come whole', async () => {
  const ada = await (await testHost()).agent('ada')
  expect((await ada.try('knowledge_ingest', rounding)).error.hint).toContain('swarmdeck.yaml')
  expect((await ada.start('Round totals', { paths: ['src'] })).context).toMatchObject({ notes: [], omitted: [] })
})

test('tasks_aggregate joins sessions and STATUS.md files, past a project that cannot be read', async () => {
  const box = sandbox()
  box.repo('work/api', { 'STATUS.md': '- [x] Round totals\n' })
  box.repo('work/big', { 'STATUS.md': 'x'.repeat(300_000) })
  box.repo('work/web', { 'status.md': Buffer.from('\uFEFF🚧 Dark mode\r\n', 'utf16le') })
  const ada = await (await serveWorkspace(path.join(box.root, 'work'))).agent('ada')
  await ada.start('Mend the login')
  expect(await ada.call('tasks_aggregate')).toMatchObject({
    sessions: [{ agent: 'ada', untrusted: { title: 'Mend the login' } }],
    tasks: [
      { project: 'api', status: 'done', untrusted: { title: 'Round totals' } },
      { project: 'web', status: 'in_progress', untrusted: { title: 'Dark mode' } },
    ],
    errors: [{ project: 'big', code: 'too_large' }],
  })
})
