import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import type { RepoBoard } from '@shared/repos'
import { serveWorkspace } from '../../../testing/host'
import { byProject, manyRepos } from '../../../testing/many-repos'
import { eventually, sandbox, writeFiles } from '../../../testing/sandbox'

test('search finds each line once, in tracked and new files, and stops at the cap', async () => {
  const { ada, web, lib, api } = await manyRepos({ '.gitignore': '' })
  lib.commit({ 'kept.log': 'needle\r\n' })
  lib.write({
    '.gitignore': '*.log',
    'skip.log': 'needle',
    'src/a b.ts': `x\nneedle${'y'.repeat(1 << 20)}\nneedle`,
    bin: 'needle\0',
  })
  web.write({ fifty: 'needle\n'.repeat(50) })
  api.write({ more: 'needle\n'.repeat(51) })
  const answer = await ada.call('meta_search_code', { pattern: 'need(le|ful)' })
  expect(byProject(answer, 'truncated')).toEqual({ '.': false, web: false, lib: false, api: true })
  expect(byProject(answer, 'matches')).toMatchObject({
    '.': [],
    api: { length: 50 },
    lib: [
      { path: 'src/a b.ts', line: 2, text: `needle${'y'.repeat(294)}…` },
      { path: 'src/a b.ts', line: 3, text: 'needle' },
      { path: 'kept.log', line: 1, text: 'needle' },
    ],
  })
  const narrowed = await ada.call('meta_search_code', { pattern: 'needle', file_pattern: '*.{js,ts}', tag: 'back' })
  expect(byProject(narrowed, 'matches')).toMatchObject({ lib: { length: 2 }, api: [] })
  expect(await ada.try('meta_search_code', { pattern: '(' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('git grep'),
  })
})

test('the file tree goes as deep as asked, and follows no link', async () => {
  const { ada, box, lib } = await manyRepos()
  lib.commit({ 'a/b/c/d': '', 'was/.gitconfig': '', '.gitignore': 'out', 'out/x': '' })
  fs.rmSync(path.join(lib.dir, 'was'), { recursive: true })
  for (const name of ['was', 'link']) fs.symlinkSync(box.home, path.join(lib.dir, name))
  const tree = async (depth?: number) =>
    byProject(await ada.call('meta_get_file_tree', { project: 'lib', depth }), 'tree').lib
  expect(await tree()).toEqual(['.gitignore', 'README', 'a/', 'a/b/', 'a/b/c/', 'link', 'was'])
  expect(await tree(1)).toEqual(['.gitignore', 'README', 'a/', 'link', 'was'])
})

test('order and impact go by names and by what projects provide, and a cycle is named', async () => {
  const { ada, root } = await manyRepos()
  expect((await ada.call('meta_execution_order', { tag: 'front,core' })).execution_order).toEqual(['lib', 'web'])
  expect(await ada.call('meta_analyze_impact', { project: 'lib' })).toMatchObject({
    direct_dependents: ['api'],
    transitive_dependents: ['web'],
  })
  root.write({
    '.meta.yaml': 'projects: { web: { depends_on: api }, api: { depends_on: lib }, lib: { depends_on: api } }',
  })
  expect((await ada.try('meta_execution_order')).error.message).toContain('cycle: api -> lib -> api.')
})

test('queries and the state name the projects that could not be read', async () => {
  const { ada, web, lib, api } = await manyRepos()
  lib.write({ 'Cargo.toml': '' })
  api.write({ '.git/index': 'broken' })
  fs.rmSync(web.dir, { recursive: true })
  const unread = {
    failed: [{ project: 'api', error: expect.stringContaining('index') }],
    skipped: [{ project: 'web' }],
  }
  expect(await ada.call('meta_query_repos', { query: 'lang:Rust AND modified_in:24h' })).toMatchObject({
    matches: 1,
    ...unread,
  })
  expect(await ada.call('meta_workspace_state')).toMatchObject({
    total_projects: 3,
    dirty_projects: 1,
    clean_projects: 0,
    ...unread,
  })
  expect((await ada.call('meta_list_projects')).projects).toMatchObject([
    { exists: false },
    { exists: true },
    { exists: true },
  ])
})

test('the configuration hides credentials, and plugins are listed without being run', async () => {
  const { ada, box, root } = await manyRepos({
    '.meta.yaml': 'projects: { lib: "https://me:secret@example.invalid/lib" }',
  })
  expect((await ada.call('meta_get_config')).projects[0].repo).toBe('https://example.invalid/lib')
  vi.stubEnv('PATH', path.join(box.root, 'bin'))
  writeFiles(box.home, { '.meta/plugins/meta-text': '' })
  const programs = [
    [root.dir, '.meta/plugins/meta-a'],
    [box.home, '.meta/plugins/meta-b'],
    [box.root, 'bin/meta-a'],
    [box.root, 'bin/meta-c'],
  ] as const
  for (const [dir, file] of programs) {
    writeFiles(dir, { [file]: `#!/bin/sh\n: > '${box.root}/ran'` })
    fs.chmodSync(path.join(dir, file), 0o755)
  }
  expect((await ada.call('meta_list_plugins')).plugins).toMatchObject([
    { name: 'meta-a', source: 'workspace' },
    { name: 'meta-b', source: 'home' },
    { name: 'meta-c', source: 'PATH' },
  ])
  expect(fs.existsSync(path.join(box.root, 'ran'))).toBe(false)
})

test("the operator's board follows edits, commits and the manifest", async () => {
  const { host, root, lib } = await manyRepos()
  let board: RepoBoard = { projects: [] }
  host.operator.subscribe(
    'repos',
    {},
    (pushed) => (board = pushed),
    () => {},
  )
  const facts = () => board.projects.find((project) => project.name === 'lib')?.facts
  await eventually(() => facts()?.dirty === false)
  lib.write({ 'new/file': '' })
  await eventually(() => facts()?.changes === 1)
  lib.commit({}, 'Add a file')
  await eventually(() => facts()?.last_commit?.subject === 'Add a file' && !facts()?.dirty)
  root.write({ '.meta.yaml': 'projects: [' })
  await eventually(() => board.error?.message.includes('line 1'))
  root.write({ '.meta.yaml': 'projects: { lib: {} }' })
  await eventually(() => board.projects.length === 2 && facts())
})

test('over many projects each gets its own status from one git status, and a broken one fails alone', async () => {
  const box = sandbox()
  const names = Array.from({ length: 4 * os.availableParallelism() + 1 }, (_, at) => `p${at}`)
  for (const name of names) box.repo(`all/${name}`).write({ [name]: '' })
  const host = await serveWorkspace(path.join(box.root, 'all'))
  const ada = await host.agent('ada')
  // The host's own first look at each checkout takes a git status too, so that must be over before the count.
  const edits = async () =>
    (await host.operator.request('sessions.list', { agent: 'checkout' })).flatMap((one) => one.changed)
  await expect.poll(edits).toHaveLength(names.length)
  const files = Object.fromEntries(names.map((name) => [name, [{ path: name }]]))
  const trace = path.join(box.root, 'trace')
  vi.stubEnv('GIT_TRACE', trace)
  expect(byProject(await ada.call('meta_git_status'), 'files')).toMatchObject(files)
  expect(fs.readFileSync(trace, 'utf8').match(/built-in: git status/g)).toHaveLength(names.length)
  writeFiles(box.root, { 'all/p0/.git/index': 'broken' })
  const answer = await ada.call('meta_git_status')
  expect(byProject(answer, 'files')).toMatchObject({ ...files, p0: undefined })
  expect(byProject(answer, 'error').p0).toContain('index')
})

test('a search takes the classes that agents write, and a query takes a value in quotes', async () => {
  const { ada, lib } = await manyRepos()
  lib.write({ notes: 'port 8080\n' })
  const found = await ada.call('meta_search_code', { pattern: String.raw`port \d+`, projects: ['lib'] })
  expect(byProject(found, 'matches').lib).toEqual([{ path: 'notes', line: 1, text: 'port 8080' }])
  expect((await ada.call('meta_query_repos', { query: 'tag:"back"' })).matches).toBe(2)
})
