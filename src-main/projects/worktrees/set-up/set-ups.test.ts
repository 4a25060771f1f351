import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../../../testing/host'
import { eventually, rows } from '../../../testing/sandbox'
import { landPast, startInWorktree } from '../../../testing/worktree'

const LOCK = 'package-lock.json'
const WAIT = { wait_s: 30 }

function hostWith(script: string, more = {}) {
  const settings = JSON.stringify({ worktree: { setup: ['sh', '-c', script] }, ...more })
  return testHost({ files: { '.gitignore': '*.local\n', [LOCK]: rows(), 'swarmdeck.yaml': settings } })
}

test("what the set-up changed is nobody's work, until the agent changes it further", async () => {
  const host = await hostWith(
    `sed -i 5d ${LOCK}; echo $SWARMDECK_PORT > made.txt; mkdir node_modules; : > node_modules/a`,
  )
  const [ada, bo] = await host.agents('ada', 'bo')
  const [tree, other] = [await startInWorktree(ada, 'Round', WAIT), await startInWorktree(bo, 'Rename', WAIT)]
  expect(tree.started.setup).toBe('done')
  tree.commit({ 'src/a.txt': 'ada\n' }, 'Everything')
  expect((await ada.call('overlaps')).overlaps).toEqual([])
  const diff = await host.operator.request('sessions.diff', { session: tree.session })
  expect(JSON.stringify(diff)).toMatch(/^(?!.*(made|lock|node_modules)).*src\/a/)
  expect(await ada.call('commit_and_land')).toMatchObject({ status: 'landed', files_changed: ['src/a.txt'] })
  tree.write({ [LOCK]: 'ada\n' })
  expect((await ada.call('commit_and_land', { done: true })).files_changed).toEqual([LOCK])
  expect([other.read('made.txt'), (await bo.call('task_end')).saved_ref]).toEqual([
    `${other.started.port}\n`,
    undefined,
  ])
})

test("edits that the agent makes during the set-up are told from the set-up's, also across a restart", async () => {
  const waits = 'until test -e "$SWARMDECK_ROOT/go.local"; do sleep 0.02; done'
  const host = await hostWith(`echo set up > ${LOCK}; echo $SWARMDECK_PORT > made.txt; ${waits}`)
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round', { wait_s: 0.05 })
  expect(tree.started.setup).toBe('running')
  await eventually(() => fs.existsSync(path.join(tree.dir, 'made.txt')))
  await host.restart()
  tree.write({ 'src/a.txt': 'ada\n', 'new.lock': 'ada\n' })
  host.repo.write({ 'go.local': '' })
  expect((await startInWorktree(ada, 'Round', WAIT)).started.setup).toBe('done')
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['new.lock', 'src/a.txt'])
  await eventually(() => host.repo.git('worktree', 'list').split('\n').length === 2)
})

test('the set-up runs again when a sync or a land changes a lock file, and only then', async () => {
  const host = await hostWith(`cp ${LOCK} installed.local; echo run >> runs.local; sed -i '3s/$/ touched/' ${LOCK}`)
  const [ada, bo] = await host.agents('ada', 'bo')
  const tree = await startInWorktree(ada, 'Round', WAIT)
  await bo.land({ 'src/b.txt': 'bo\n' })
  expect((await ada.call('task_sync')).setup).toBeUndefined()

  await bo.land({ [LOCK]: rows({ 3: 'bo' }) })
  tree.write({ 'src/a.txt': 'ada\n' })
  expect(await ada.call('task_sync')).toMatchObject({ conflicts: [], setup: 'running' })
  await startInWorktree(ada, 'Round', WAIT)
  expect(tree.read('installed.local')).toBe(rows({ 3: 'bo' }))

  await bo.land({ 'web/yarn.lock': 'bo\n' })
  expect((await landPast(ada)).files_changed).toEqual(['src/a.txt'])
  await startInWorktree(ada, 'Round', WAIT)
  expect(tree.read('runs.local')).toBe('run\n'.repeat(3))
})

test('the set-up and the command of a check are told their ports and the checkout', async () => {
  const script = 'test "$(cat told.local)" = "$SWARMDECK_PORT $SWARMDECK_ROOT" && cat told.local && false'
  const checks = [{ name: 'test', gate: true, command: ['sh', '-c', script] }]
  const host = await hostWith('echo "$SWARMDECK_PORT $SWARMDECK_ROOT" > told.local', { checks })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round', WAIT)
  expect(tree.read('told.local')).toBe(`${tree.started.port} ${host.repo.dir}\n`)
  tree.write({ 'src/a.txt': 'ada\n' })
  const [port, root] = (await ada.try('commit_and_land')).checks[0].output.split(/\s/)
  expect([Math.abs(port - tree.started.port) >= 10, root]).toEqual([true, host.repo.dir])
})

test("a file that the set-up makes is the agent's if it edits that before the set-up ends", async () => {
  const waits = 'until test -e "$SWARMDECK_ROOT/go.local"; do sleep 0.02; done'
  const stamp = 'echo "$PWD $SWARMDECK_PORT $(date) $(date +%s)"'
  const host = await hostWith(`${stamp} | tee stamp.txt >> docs/c.txt; echo limit=5000 > app.conf; ${waits}`)
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  await eventually(() => fs.existsSync(path.join(tree.dir, 'app.conf')) && tree.read('app.conf'))
  tree.write({ 'app.conf': 'limit=9000\n' })
  host.repo.write({ 'go.local': '' })
  await startInWorktree(ada, 'Round', WAIT)
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['app.conf'])
})

test("a set-up that runs again does not cost the agent's edits", async () => {
  const host = await hostWith(`echo made > app.conf; cp ${LOCK} derived.txt; git checkout docs/c.txt`)
  const [ada, bo] = await host.agents('ada', 'bo')
  const tree = await startInWorktree(ada, 'Round', WAIT)
  tree.write({ 'app.conf': 'ada\n', 'derived.txt': 'ada\n', 'docs/c.txt': 'ada\n' })
  await bo.land({ [LOCK]: 'two\n' })
  const answers = [await ada.call('task_sync'), (await startInWorktree(ada, 'Round', WAIT)).started]
  expect(tree.read('app.conf')).toBe('ada\n')
  expect(JSON.stringify(answers)).toMatch(
    /edits to [\\"]+derived.txt[\\", ]+docs\/c.txt.* changed while the set-up ran/,
  )
  const { kept } = await ada.call('task_end')
  expect(host.repo.git('show', `${kept[0].ref}:derived.txt`, `${kept[0].ref}:docs/c.txt`)).toBe('ada\nada')
})

test("restored edits outlast the new worktree's set-up", async () => {
  const host = await hostWith('echo made > app.conf')
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round', WAIT)
  tree.write({ 'app.conf': 'ada\n' })
  await ada.call('task_end')
  const { worktree } = await host.operator.request('sessions.restore', { session: tree.session })
  expect((await ada.start('Round', { cwd: worktree, ...WAIT })).setup).toBe('done')
  expect(fs.readFileSync(path.join(worktree!, 'app.conf'), 'utf8')).toBe('ada\n')
})

test('what the set-up changed lands if the agent names it, and stays afterwards', async () => {
  const host = await hostWith(`echo renewed > ${LOCK}`)
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Renew the lock file', WAIT)
  expect((await ada.try('commit_and_land')).error.hint).toMatch(/"paths" names it/)
  expect((await ada.call('commit_and_land', { paths: [LOCK] })).files_changed).toEqual([LOCK])
  expect([host.repo.read(LOCK), tree.read(LOCK)]).toEqual(['renewed\n', 'renewed\n'])
})

test('with no lock file, a new manifest or set-up script is installed too, in worktrees and for gates', async () => {
  const settings = {
    worktree: { setup: ['sh', './setup.sh'] },
    checks: [{ name: 'installed', gate: true, command: ['cmp', 'web/package.json', 'installed.local'] }],
  }
  const script = 'cp web/package.json installed.local\n'
  const files = { '.gitignore': '*.local\n', 'web/package.json': 'one\n', 'setup.sh': script }
  const host = await testHost({ files: { ...files, 'swarmdeck.yaml': JSON.stringify(settings) } })
  const [ada, bo] = await host.agents('ada', 'bo')
  await startInWorktree(ada, 'Round', WAIT)
  for (const change of [{ 'setup.sh': `${script}true\n` }, { 'web/package.json': 'two\n' }]) {
    expect((await bo.land(change)).status).toBe('landed')
    expect((await ada.call('task_sync')).setup).toBe('running')
    await startInWorktree(ada, 'Round', WAIT)
  }
})
