import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { eventually } from '../testing/sandbox'
import { landPast, startInWorktree } from '../testing/worktree'

async function ignoringCase() {
  const host = await testHost({ files: { 'ui/Button.tsx': 'one\n', 'caf\u00e9': 'x', '.gitignore': 'config.json\n' } })
  host.repo.git('config', 'core.ignorecase', 'true')
  return { host, repo: host.repo, ada: await host.agent('ada') }
}

test('a new path that the disk would take for another is refused, sent or in a worktree', async () => {
  const { repo, ada } = await ignoringCase()
  const head = repo.head()
  for (const names of [
    ['ui/button.tsx'],
    ['UI/new'],
    ['cafe\u0301'],
    ['n', 'N'],
    ['d/a', 'D/b'],
    ['n', 'N/a'],
    ['a\\b'],
  ])
    expect((await ada.land(Object.fromEntries(names.map((name) => [name, 'x'])))).error.code).toBe('bad_path')
  const tree = await startInWorktree(ada, 'Add a file')
  tree.write({ 'a\\b': 'x' })
  expect([(await landPast(ada)).error.code, repo.head()]).toEqual(['bad_path', head])
})

test('a file and its folder can be renamed to another case', async () => {
  const { repo, ada } = await ignoringCase()
  for (const [from, to] of [
    ['ui/Button.tsx', 'ui/button.tsx'],
    ['ui', 'UI/button.tsx'],
  ])
    await ada.call('commit_and_land', {
      changes: [
        { path: from, delete: true },
        { path: to, content: 'one\n' },
      ],
    })
  expect(repo.git('ls-tree', '-r', '--name-only', 'main')).toMatch(/^UI\/button.tsx$/m)
})

test('of two spellings in one batch, only the first lands', async () => {
  const { host, ada } = await ignoringCase()
  const bo = await host.agent('bo')
  await host.operator.request('pause.set', { paused: true })
  await ada.land({ 'lib/a': 'x' })
  const { changeset } = await bo.land({ 'Lib/b': 'x' })
  await host.operator.request('pause.set', { paused: false })
  await eventually(async () => (await bo.try('changeset_status', { changeset })).error?.code === 'bad_path')
  expect(host.repo.git('ls-tree', '--name-only', 'main').match(/^lib$/gim)).toEqual(['lib'])
})

test('a land waits for an ignored file of another spelling', async () => {
  const { repo, ada } = await ignoringCase()
  repo.write({ 'config.json': 'secret\n' })
  expect(await ada.land({ 'Config.json': '{}' })).toMatchObject({ status: 'waiting', waiting_for: 'checkout' })
})
