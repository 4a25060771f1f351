import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { landPast, startInWorktree } from '../testing/worktree'

const shop = (...names) => `def total(lines${names.map((name) => `, ${name}=None`).join('')}):\n    return sum(lines)\n`
const keys = (...names) => `${JSON.stringify(Object.fromEntries(['a', ...names].map((name) => [name, 1])), null, 2)}\n`

/** `filesWith` gives the files with a list of names added. Ada adds `tax`, and Bo adds `fee`. */
async function twoAdding(filesWith, more = {}) {
  const host = await testHost({ files: { 'swarmdeck.yaml': 'merge: structural\n', ...filesWith(), ...more } })
  const [ada, bo] = await host.agents('ada', 'bo')
  const [ofAda, ofBo] = [await startInWorktree(ada, 'Round totals'), await startInWorktree(bo, 'Rename the logger')]
  ofAda.write(filesWith('tax'))
  ofBo.write(filesWith('fee'))
  await ada.call('overlaps')
  const forecast = (await bo.call('overlaps')).overlaps[0].level
  expect((await landPast(ada)).status).toBe('landed')
  return { host, bo, ofBo, forecast }
}

test('the forecast, the land, its commit and the operator all tell of a join', async () => {
  const { host, bo, ofBo, forecast } = await twoAdding((...names) => ({ 'shop.py': shop(...names) }))
  const landed = await landPast(bo, { done: false })
  expect([forecast, landed.status, landed.merged_structurally]).toEqual(['same_file', 'landed', ['shop.py']])
  expect([host.repo.read('shop.py'), ofBo.read('shop.py')]).toEqual([shop('tax', 'fee'), shop('tax', 'fee')])
  expect(host.repo.git('log', '-1', '--format=%(trailers:key=Swarmdeck-Merge,valueonly)')).toBe(
    'merged_structurally ["shop.py"]',
  )
  await host.restart()
  expect((await host.operator.request('changesets.get', { changeset: landed.changeset })).joined).toEqual([
    { path: 'shop.py', joins: [{ line: 1, ours: 'tax=None', theirs: 'fee=None' }] },
  ])
})

test('a sync joins what it can, and says how to mend the rest', async () => {
  const { bo, ofBo, forecast } = await twoAdding((...names) => ({
    'shop.py': shop(...names),
    'run.py': `start()\n${names.map((name) => `${name}()\n`).join('')}`,
    'web/package-lock.json': keys(...names),
  }))
  const synced = await bo.call('task_sync')
  expect([forecast, synced.merged_structurally, ofBo.read('shop.py')]).toEqual([
    'conflict',
    ['shop.py'],
    shop('tax', 'fee'),
  ])
  expect(synced.conflicts).toMatchObject([
    { path: 'run.py', proposal: 'keep_both' },
    { path: 'web/package-lock.json', regenerate: 'npm install --package-lock-only' },
  ])
  expect(synced.guidance).toMatch(/"npm install --package-lock-only".*keep_both/)
})

test('a file that was joined beside a conflict is listed once that is resolved', async () => {
  const { host, bo } = await twoAdding((...names) => ({ 'shop.py': shop(...names), 'name.txt': `${names.join()}\n` }))
  const { changeset, conflicts } = await landPast(bo)
  expect(conflicts.map(({ path, proposal }) => [path, proposal])).toEqual([['name.txt', undefined]])
  const landed = await bo.call('resolve_and_land', {
    changeset,
    resolutions: [{ path: 'name.txt', content: 'both\n' }],
  })
  expect([landed.merged_structurally, host.repo.read('shop.py')]).toEqual([['shop.py'], shop('tax', 'fee')])
})

test.each([
  ['merge=union', 'same_file', 'landed'],
  ['-merge', 'conflict', 'conflict'],
])('the attribute %s comes first, in the forecast too', async (attribute, level, status) => {
  const filesWith = (...names) => ({ 'log.md': `${names.map((name) => `- ${name}\n`).join('')}- old\n` })
  const { bo, forecast } = await twoAdding(filesWith, { '.gitattributes': `log.md ${attribute}\n` })
  const answer = await landPast(bo)
  expect([forecast, answer.status, answer.merged_structurally]).toEqual([level, status, undefined])
})

test('a revert puts back what was removed beside a later addition, in a file that is not UTF-8', async () => {
  const file = (...names) => Buffer.from(`# café\n${shop(...names)}`, 'latin1')
  const host = await testHost({ files: { 'swarmdeck.yaml': 'merge: structural\n', 'shop.py': file('tax') } })
  const ada = await host.agent('ada')
  ;(await startInWorktree(ada, 'Drop the tax')).write({ 'shop.py': file() })
  const { changeset } = await landPast(ada)
  host.repo.commit({ 'shop.py': file('fee') })
  expect((await host.operator.request('changesets.revert', { changesets: [changeset] })).status).toBe('reverted')
  host.repo.write({ expected: file('fee', 'tax') })
  expect(host.repo.git('rev-parse', 'HEAD:shop.py')).toBe(host.repo.git('hash-object', 'expected'))
})
