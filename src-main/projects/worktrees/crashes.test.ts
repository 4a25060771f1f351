import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { failWrites } from '../../testing/faults'
import { testHost } from '../../testing/host'
import { eventually, writeFiles } from '../../testing/sandbox'
import { startInWorktree } from '../../testing/worktree'

const savingAs = (state: string) => `INSERT ON worktrees WHEN NEW.data ->> 'state' = '${state}'`

test('a worktree that was left half made is made anew when its task is resumed', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  await ada.start('Round totals')
  const mend = failWrites(host.core.store, savingAs('present'))
  expect((await ada.try('task_start', { task: 'Round totals', worktree: true })).isError).toBe(true)
  mend()
  const tree = await startInWorktree(ada, 'Round totals')
  expect([tree.git('status', '--porcelain'), host.repo.git('worktree', 'list').split('\n').length]).toEqual(['', 2])
})

test('what is left of a half removed worktree is not saved in place of its edits', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round totals')
  tree.write({ 'draft.txt': 'draft\n' })
  failWrites(host.core.store, savingAs('left'))
  const { saved_ref } = await ada.call('task_end')
  await host.stop()
  host.repo.git('worktree', 'add', '--detach', tree.dir)
  fs.rmSync(path.join(tree.dir, 'src'), { recursive: true })
  await host.start()
  await eventually(() => !fs.existsSync(tree.dir))
  expect(host.repo.git('diff', '--name-status', 'main', saved_ref)).toBe('A\tdraft.txt')
})

test.each(['locked', 'cut off from git'])('a worktree that the user has %s keeps its files', async (how) => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round totals')
  writeFiles(tree.dir, { 'draft.txt': 'draft\n' })
  if (how === 'locked') host.repo.git('worktree', 'lock', tree.dir)
  else fs.rmSync(path.join(tree.dir, '.git'))
  await ada.call('task_end')
  expect(tree.read('draft.txt')).toBe('draft\n')
})
