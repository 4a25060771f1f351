import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { serveWorkspace } from '../../../testing/host'
import { manyRepos } from '../../../testing/many-repos'
import { sandbox, type TestRepo } from '../../../testing/sandbox'

const remove = (repo: TestRepo, name: string) => fs.rmSync(path.join(repo.dir, name), { recursive: true })

function removeObject(repo: TestRepo, name: string) {
  const id = repo.head(name)
  remove(repo, `.git/objects/${id.slice(0, 2)}/${id.slice(2)}`)
}

const READERS_OF_COMMITS = {
  search: { pattern: '.' },
  list_files: {},
  log: {},
  diff: {},
  context: { task: 'Find the `needle`' },
  tasks_aggregate: {},
}
const READERS_OF_CHECKOUTS = {
  meta_search_code: { pattern: '.' },
  meta_query_repos: { query: 'tag:front' },
  meta_workspace_state: {},
  meta_git_status: {},
  meta_git_diff: {},
  meta_git_branch: {},
  meta_get_file_tree: {},
}
const EVERY_READER = { ...READERS_OF_COMMITS, ...READERS_OF_CHECKOUTS, meta_status: {}, meta_sync: {} }

/** `lib` gets content of its own, because the host keeps objects that it has read by their id. */
async function workspaceWith(harm: (lib: TestRepo) => unknown) {
  const workspace = await manyRepos()
  workspace.lib.commit({ README: workspace.box.root })
  harm(workspace.lib)
  return workspace
}

/** The projects that a result names as failed or left out. */
function namedIn(result: Record<string, ReturnType<typeof JSON.parse>>) {
  const entries = [result.errors, result.failed, result.skipped, result.results].flatMap((list) => list ?? [])
  const troubled = entries.filter((one) => one.code ?? one.error ?? one.skipped?.includes('not cloned'))
  return [...troubled.map((one) => one.project), ...(result.context?.unread_projects ?? [])]
}

describe('the tools that walk projects name one that', () => {
  test.each<[string, (lib: TestRepo) => unknown, object]>([
    ['is not cloned', (lib) => remove(lib, '.'), EVERY_READER],
    ['has lost its .git', (lib) => remove(lib, '.git'), EVERY_READER],
    ['has lost its last commit', (lib) => removeObject(lib, 'HEAD'), READERS_OF_COMMITS],
    ['has lost a file', (lib) => removeObject(lib, 'HEAD:README'), { search: { pattern: '.' } }],
    ['has lost its target branch', (lib) => lib.git('branch', '--move', 'trunk'), READERS_OF_COMMITS],
    [
      'git refuses to open',
      (lib) => lib.write({ '.git/config': '[' }),
      { ...READERS_OF_COMMITS, ...READERS_OF_CHECKOUTS },
    ],
  ])('%s', async (_, harm, readers) => {
    const { ada } = await workspaceWith(harm)
    for (const [tool, args] of Object.entries(readers)) {
      const result = await ada.try(tool, args)
      expect.soft(namedIn(result), `${tool}: ${result.text}`).toEqual(['lib'])
      expect.soft(result.text, tool).toMatch(/\blib\b/)
    }
    expect((await ada.call('search', { pattern: 'api', path: '.' })).matches).toContainEqual({
      path: 'api/README',
      line: 1,
      text: 'api',
    })
  })
})

test.each<[string, (lib: TestRepo) => unknown]>([
  ['has lost its .git', (lib) => remove(lib, '.git')],
  ['has lost its last commit', (lib) => removeObject(lib, 'HEAD')],
  ['has lost its target branch', (lib) => lib.git('branch', '--move', 'trunk')],
])('a project that %s is an error when asked for, and holds up no work elsewhere', async (_, harm) => {
  const { ada } = await workspaceWith(harm)
  expect((await ada.try('list_files', { path: 'lib' })).error.message).toMatch(/\blib\b/)
  expect((await ada.call('context', { task: 'Look around' })).context.unread_projects).toEqual(['lib'])
  await ada.start('Look around')
  expect((await ada.land({ 'web/page': 'hello\n' })).status).toBe('landed')
})

test('a project that breaks during a session is an error only for the sessions that work in it', async () => {
  const { ada, host, lib } = await manyRepos()
  const [bo, cy] = await host.agents('bo', 'cy')
  await ada.start('Restyle the page', { paths: ['web/README'] })
  await bo.start('Rename the logger', { paths: ['lib/README'] })
  await cy.start('Count the visitors', { paths: ['web/README'] })
  remove(lib, '.git')
  expect((await bo.try('overlaps')).error.message).toContain('"lib"')
  expect(await ada.call('overlaps')).toMatchObject({ overlaps: [{ agent: 'cy' }], unread_projects: ['lib'] })
  expect((await ada.land({ 'web/README': 'ada\n' })).status).toBe('landed')
})

test('the list of remotes says why a broken project is not synced', async () => {
  const { host, lib } = await manyRepos({ 'swarmdeck.yaml': 'projects: { lib: { remote: origin } }\n' })
  await host.operator.request('settings.trust', {})
  remove(lib, '.git')
  expect(await host.operator.request('sync.list', {})).toMatchObject([
    { project: 'lib', error: { message: expect.stringContaining('"lib"') } },
  ])
})

test('a project that no manifest names does not vanish with its .git', async () => {
  const box = sandbox()
  const [, two] = ['one', 'two'].map((name) => box.repo(`all/${name}`, { README: name }))
  const ada = await (await serveWorkspace(path.join(box.root, 'all'))).agent('ada')
  remove(two!, '.git')
  expect(await ada.call('list_files')).toMatchObject({ files: ['one/README'], unread_projects: ['two'] })
  expect(namedIn(await ada.call('meta_git_status'))).toEqual(['two'])
})

test('a repository with no commit yet is empty, not broken', async () => {
  const ada = await (await serveWorkspace(sandbox().repo('new').dir)).agent('ada')
  expect(await ada.call('list_files')).toMatchObject({ files: [] })
  expect((await ada.call('log')).errors).toBeUndefined()
})
