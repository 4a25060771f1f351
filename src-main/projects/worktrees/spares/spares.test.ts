import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { namesIn } from '../../../base/git/files'
import { testHost } from '../../../testing/host'
import { eventually } from '../../../testing/sandbox'
import { startInWorktree } from '../../../testing/worktree'

const SETUP = 'echo $PWD >> "$SWARMDECK_ROOT/up.local"; cp yarn.lock installed.local; echo made > made.txt'
const TEARDOWN = 'echo $PWD >> "$SWARMDECK_ROOT/down.local"'

function settings(spare: number, setup = SETUP) {
  const worktree = { spare, copy: ['.env.local'], setup: ['sh', '-c', setup], teardown: ['sh', '-c', TEARDOWN] }
  return { 'swarmdeck.yaml': JSON.stringify({ worktree }) }
}

async function hostWithSpares(count: number, setup?: string) {
  const host = await testHost({ files: { '.gitignore': '*.local\n', 'yarn.lock': 'one\n', ...settings(count, setup) } })
  const folder = path.join(host.core.stateDir, 'spares')
  const notes = () => namesIn(folder).filter((name) => name.endsWith('.json'))
  const spares = () => notes().map((name) => JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')))
  /** The folders of the spares, once they are all ready at the branch's head. */
  const ready = async (): Promise<string[]> => {
    const isReady = (spare) => spare.stamp && spare.trees[0].providedAt === host.repo.head()
    await eventually(() => spares().length === count && spares().every(isReady))
    return spares().map((spare) => spare.path)
  }
  return Object.assign(host, { ready, notes })
}

test('a task takes a spare that has followed the target and outlasted a restart, and no two tasks share one', async () => {
  const host = await hostWithSpares(1)
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  const [spare] = await host.ready()
  host.repo.commit({ 'src/b.txt': 'followed\n' })
  expect(await host.ready()).toEqual([spare])
  await host.restart()
  host.repo.commit({ 'docs/c.txt': 'just now\n' })
  const tree = await startInWorktree(ada, 'Round')
  expect([tree.dir, tree.started.setup, tree.head()]).toEqual([spare, 'done', host.repo.head()])
  expect([tree.read('docs/c.txt'), tree.git('status', '--porcelain')]).toEqual(['just now\n', '?? made.txt'])
  tree.write({ 'src/a.txt': 'ada\n' })
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['src/a.txt'])

  const [next] = await host.ready()
  const trees = await Promise.all([startInWorktree(bo, 'Rename'), startInWorktree(cy, 'Cache')])
  expect(trees.filter(({ dir }) => dir === next)).toHaveLength(1)
  expect(new Set([tree, ...trees].map(({ started }) => started.port)).size).toBe(3)
})

test.each([
  ['a lock file', (repo) => repo.commit({ 'yarn.lock': 'two\n' }), 'installed.local'],
  ['a copied file', (repo) => repo.write({ '.env.local': 'two\n' }), '.env.local'],
])('a spare is torn down and given to nobody once %s has changed', async (_, change, file) => {
  const host = await hostWithSpares(1)
  const ada = await host.agent('ada')
  const [stale] = await host.ready()
  change(host.repo)
  const tree = await startInWorktree(ada, 'Round', { wait_s: 30 })
  expect(tree.read(file)).toBe('two\n')
  await eventually(() => !fs.existsSync(stale!))
  expect(host.repo.read('down.local')).toBe(`${stale}\n`)
})

test('a spare that was deleted by hand is replaced, and all go when the settings ask for none', async () => {
  const host = await hostWithSpares(1)
  const ada = await host.agent('ada')
  const [deleted] = await host.ready()
  fs.rmSync(deleted!, { recursive: true })
  await eventually(async () => (await host.ready())[0] !== deleted)
  const [spare] = await host.ready()
  expect((await ada.start('Round', { cwd: spare })).worktree).toBeUndefined()
  host.repo.write(settings(0))
  await host.operator.request('settings.trust', {})
  await eventually(() => host.notes().length === 0)
  expect([fs.existsSync(spare!), host.repo.git('worktree', 'list').split('\n').length]).toEqual([false, 1])
})

test('a spare whose set-up was cut short or has failed is removed, and a new lock file is tried at once', async () => {
  const waits = 'until test -e "$SWARMDECK_ROOT/go.local"; do sleep 0.02; done'
  const host = await hostWithSpares(1, `${SETUP}; ${waits}; grep two yarn.lock`)
  const lines = (file: string) =>
    (fs.existsSync(path.join(host.repo.dir, file)) ? host.repo.read(file) : '').match(/.+/g)
  await eventually(() => lines('up.local'))
  await host.restart()
  host.repo.write({ 'go.local': '' })
  await eventually(() => lines('down.local')?.length === 2 && host.notes().length === 0)
  host.repo.commit({ 'yarn.lock': 'two\n' })
  const [spare] = await host.ready()
  expect(lines('up.local')!.toSorted()).toEqual([...lines('down.local')!, spare].toSorted())
})

test('a spare whose files somebody has changed is given to nobody', async () => {
  const host = await hostWithSpares(1)
  const ada = await host.agent('ada')
  const [dirty] = await host.ready()
  await host.restart()
  fs.writeFileSync(path.join(dirty!, 'src/a.txt'), 'stray\n')
  const tree = await startInWorktree(ada, 'Round', { wait_s: 30 })
  expect(tree.git('status', '--porcelain')).toBe('?? made.txt')
})
