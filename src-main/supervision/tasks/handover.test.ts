import { execSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { checkSettings, HELD, letChecksGo } from '../../testing/checks'
import { eventually, rows, writeFiles } from '../../testing/sandbox'
import { leftBy } from '../../testing/scripted-launcher'
import { taskWorld } from '../../testing/tasks'

const read = (dir: string, file: string) => fs.readFileSync(path.join(dir, file), 'utf8')

test('task_start tells of the saved work of its key, and takes it up when asked to', async () => {
  const { host, add, reaches, show } = await taskWorld()
  const [ada, bo] = await host.agents('ada', 'bo')
  const task = await add('edit fail', { task_key: 'T-1' })
  await reaches(task, 'unlanded')

  const told = await ada.start('Finish the draft', { task_key: 'T-1', worktree: true })
  expect(told.saved_work).toMatchObject({ agent: 'script-1', files: 1, untrusted: { paths: ['draft.txt'] } })
  writeFiles(told.worktree, { 'own.txt': 'mine\n' })
  expect((await ada.try(told.next.tool, told.next.arguments)).error.code).toBe('has_edits')
  fs.rmSync(path.join(told.worktree, 'own.txt'))

  const taken = await ada.call(told.next.tool, told.next.arguments)
  expect(read(taken.worktree, 'draft.txt')).toBe('half done\n')
  expect(taken).not.toHaveProperty('saved_work')
  expect((await ada.call(told.next.tool, told.next.arguments)).session).toBe(taken.session)
  expect((await bo.try(told.next.tool, told.next.arguments)).error.code).toBe('nothing_saved')
  expect(await ada.call('commit_and_land', { done: true })).toMatchObject({ status: 'landed' })
  await reaches(task, 'landed')
  expect((await show(task)).sessions.map(({ agent }) => agent)).toEqual(['script-1', 'ada', 'ada'])
})

test('edits that were done anew no longer count, and the operator can do without others', async () => {
  const { host, add, reaches, show } = await taskWorld()
  const ada = await host.agent('ada')
  const [redone, partly] = [await add('edit', { task_key: 'T-1' }), await add('edit', { task_key: 'T-2' })]
  const follower = await add('nothing', { after: [partly] })
  const dismiss = () => host.operator.request('tasks.dismiss', { tasks: [partly] })
  for (const task of [redone, partly]) await reaches(task, 'unlanded')
  await expect(dismiss()).rejects.toMatchObject({ code: 'wrong_status' })

  await ada.start('Write the draft', { task_key: 'T-1' })
  await ada.land({ 'draft.txt': 'whole\n' }, { done: true })
  expect((await reaches(redone, 'landed')).saved_refs).toHaveLength(1)

  await ada.start('Write a note', { task_key: 'T-2' })
  await ada.land({ 'note.txt': 'whole\n' }, { done: true })
  expect((await reaches(partly, 'unlanded')).actions).toContain('dismiss')
  expect(await dismiss()).toEqual([{ task: partly, status: 'landed' }])
  await reaches(follower, 'no_change')
  await host.restart()
  const { why, saved_refs } = await show(partly)
  expect(why).toBe('ada landed on main. Other edits did not land, and are saved.')
  expect(host.repo.git('show', `${saved_refs[0]}:draft.txt`)).toBe('half done')
})

test('a restored folder can be taken at once, and the task follows the words of its agent', async () => {
  const { host, reaches, show } = await taskWorld()
  const [ada, bo] = await host.agents('ada', 'bo')
  const { session, worktree } = await ada.start('Round', { task_key: 'T-1', worktree: true })
  await ada.call('task_update', { task: 'Round the totals\nTo cents.' })
  expect(await show('T-1')).toMatchObject({ title: 'Round the totals', text: 'Round the totals\nTo cents.' })
  writeFiles(worktree, { 'draft.txt': 'half\n' })
  await ada.call('task_end')
  const restored = await host.operator.request('sessions.restore', { session })
  expect((await show('T-1')).status).toBe('unlanded')

  await bo.start('Finish it', { task_key: 'T-1', cwd: restored.worktree })
  expect(await bo.call('commit_and_land', { done: true })).toMatchObject({ files_changed: ['draft.txt'] })
  await reaches('T-1', 'landed')
})

test('an agent that continues is told how to get a held-back changeset that had no worktree', async () => {
  const { host, show } = await taskWorld()
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('note hang', { task_key: 'T-1' })
  await bo.start('Rename the logger', { claims: ['src'] })
  const { changeset } = await ada.land({ 'src/a.txt': rows({ 1: 'ada' }) })
  await Promise.all([ada.call('task_end'), bo.call('task_end')])
  expect(await show('T-1')).toMatchObject({ status: 'needs_you', changeset })

  await host.operator.request('tasks.continue', { task: 'T-1', launcher: 'script' })
  const { args, cwd } = await eventually(() => leftBy('script-1', 'note'))
  execSync(/`(git cherry-pick.*?)`/.exec(args[0])![1], { cwd })
  expect(read(cwd, 'src/a.txt')).toBe(rows({ 1: 'ada' }))
  expect(await host.operator.request('tasks.land', { task: 'T-1', force: true })).toMatchObject({ status: 'landed' })
  await host.operator.request('agents.stop', { name: 'script-1' })
  await eventually(async () => (await show('T-1')).changesets[0].status === 'discarded')
  expect((await show('T-1')).status).toBe('landed')
})

test('a changeset that had no worktree is still there for whoever continues its cancelled task', async () => {
  const { host, show } = await taskWorld('review: { refs: [main] }\n')
  const ada = await host.agent('ada')
  await ada.start('note hang', { task_key: 'T-1' })
  await ada.land({ 'src/a.txt': rows({ 1: 'ada' }) })
  await host.operator.request('tasks.cancel', { tasks: ['T-1'] })
  expect((await show('T-1')).why).toContain('Its changeset is saved')

  await host.operator.request('tasks.continue', { task: 'T-1', launcher: 'script' })
  const { args, cwd } = await eventually(() => leftBy('script-1', 'note'))
  execSync(/`(git cherry-pick.*?)`/.exec(args[0])![1], { cwd })
  expect(read(cwd, 'src/a.txt')).toBe(rows({ 1: 'ada' }))
})

test("the operator's land waits for review like any other, and a second click sends nothing more", async () => {
  const { host, add, reaches, show } = await taskWorld('review: { refs: [main] }\n')
  const task = await add('edit')
  await reaches(task, 'unlanded')
  const { changeset, waiting_for } = await host.operator.request('tasks.land', { task })
  expect(waiting_for).toBe('review')
  expect(await host.operator.request('tasks.land', { task })).toMatchObject({ changeset })
  expect(await show(task)).toMatchObject({ status: 'needs_you', need: 'review' })

  await host.operator.request('changesets.review', { changeset, verdict: 'reject' })
  await reaches(task, 'unlanded')
  const again = await host.operator.request('tasks.land', { task })
  await host.operator.request('changesets.review', { changeset: again.changeset, verdict: 'approve' })
  await reaches(task, 'landed')
  expect(host.repo.read('draft.txt')).toBe('half done\n')
})

test('a second land that was asked for during the gate does not undo a cancel', async () => {
  const { host, add, reaches, show } = await taskWorld(checkSettings(HELD)['swarmdeck.yaml'])
  const task = await add('edit')
  await reaches(task, 'unlanded')
  const twice = Promise.all([1, 2].map(() => host.operator.request('tasks.land', { task })))
  await eventually(async () => (await host.operator.request('changesets.list', {}))[0]?.waiting_for === 'checks')
  await host.operator.request('tasks.cancel', { tasks: [task] })
  letChecksGo()
  expect(await twice).toMatchObject([{ status: 'discarded' }, { status: 'discarded' }])
  expect(await show(task)).toMatchObject({ status: 'cancelled', commits: [] })
})

test('a cancel that comes while a land takes up the saved work is not undone', async () => {
  const { host, add, reaches, show } = await taskWorld(checkSettings(HELD)['swarmdeck.yaml'])
  const task = await add('edit')
  await reaches(task, 'unlanded')
  const landing = host.operator.request('tasks.land', { task })
  await host.operator.request('tasks.cancel', { tasks: [task] })
  letChecksGo()
  expect(await landing).toMatchObject({ status: 'discarded' })
  expect(await show(task)).toMatchObject({ status: 'cancelled', commits: [] })
  expect(await host.operator.request('tasks.land', { task })).toMatchObject({ status: 'landed' })
})
