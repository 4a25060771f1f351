import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { eventually, rows, writeFiles } from '../../testing/sandbox'
import { leftBy } from '../../testing/scripted-launcher'
import { taskWorld } from '../../testing/tasks'

test('each task ends with its true outcome, which outlasts the host', async () => {
  const { host, add, reaches, show } = await taskWorld()
  const tasks = { unlanded: await add('edit'), failed: await add('fail'), no_change: await add('nothing') }
  for (const [status, task] of Object.entries(tasks)) await reaches(task, status)
  await host.restart()
  for (const [status, task] of Object.entries(tasks)) {
    const { history } = await show(task)
    expect(history.map((step) => step.status).slice(-2)).toEqual(['working', status])
    expect(history.filter((step) => step.status !== 'queued' && step.status !== 'working')).toHaveLength(1)
  }
  expect((await show(tasks.failed)).why).toBe('It left no work. Exited with status 3.')
  expect((await host.operator.request('tasks.diff', { task: tasks.unlanded })).diff).toContain('+half done')

  const twice = await Promise.all([1, 2].map(() => host.operator.request('tasks.land', { task: tasks.unlanded })))
  expect(twice).toMatchObject([{ status: 'landed' }, { changeset: twice[0].changeset }])
  expect(host.repo.read('draft.txt')).toBe('half done\n')
  expect(await show(tasks.unlanded)).toMatchObject({ status: 'landed', commits: [{ project: '.' }], saved_refs: [] })
  const { history } = await show(tasks.unlanded)
  expect(history.filter(({ status }) => status === 'unlanded')).toHaveLength(1)
  expect(await host.operator.request('worktrees.list', {})).toEqual([])
  await expect(host.operator.request('tasks.land', { task: tasks.failed })).rejects.toMatchObject({
    code: 'nothing_to_land',
  })
})

test('whoever goes on with a task gets the edits that were left, however it is started again', async () => {
  const { host, add, reaches, show } = await taskWorld()
  const task = await add('note hang')
  const { cwd } = await eventually(() => leftBy('script-1', 'note'))
  writeFiles(cwd, { 'first.txt': 'one\n' })
  expect(await host.operator.request('tasks.cancel', { tasks: [task] })).toEqual([{ task, status: 'cancelled' }])
  expect((await show(task)).saved_refs).toHaveLength(1)

  await host.operator.request('tasks.continue', { task, message: 'Mind the cents' })
  const second = await eventually(() => leftBy('script-2', 'note'))
  expect(second.args[0]).toMatch(/^note hang\n\nAn earlier agent .*\n\nMind the cents$/)
  expect(fs.readFileSync(path.join(second.cwd, 'first.txt'), 'utf8')).toBe('one\n')
  writeFiles(second.cwd, { 'second.txt': 'two\n' })
  await host.restart()

  const { launch } = await reaches(task, 'unlanded')
  await host.operator.request('launches.repeat', { launch: launch! })
  const third = await eventually(() => leftBy('script-3', 'note'))
  expect(fs.readdirSync(third.cwd)).toEqual(expect.arrayContaining(['first.txt', 'second.txt']))
  expect(await host.operator.request('tasks.list', {})).toMatchObject([{ task, status: 'working', agent: 'script-3' }])
})

test('a task waits for those before it, says when they are stuck, and starts from their land', async () => {
  const { host, add, reaches, show } = await taskWorld()
  const first = await add('edit fail', { task_key: 'T-1' })
  const second = await add('note hang', { after: ['T-1'] })
  const third = await add('nothing', { after: [second] })
  await reaches(first, 'unlanded')
  await host.restart()
  expect(await show(second)).toMatchObject({
    status: 'blocked',
    why: 'It comes after “edit fail”, which was left unlanded.',
  })
  expect(await show(third)).toMatchObject({ status: 'blocked', stuck_behind: first })

  const cycle = { code: 'task_cycle' }
  await expect(host.operator.request('tasks.order', { task: second, after: [third] })).rejects.toMatchObject(cycle)
  const circle = [[], [2], [1]].map((after) => ({ launcher: 'script', task: 'nothing', after }))
  await expect(host.operator.request('tasks.add', { tasks: circle })).rejects.toMatchObject(cycle)
  await expect(add('nothing', { after: ['T-9'] })).rejects.toMatchObject({ code: 'unknown_task' })
  await expect(add('nothing', { task_key: 'T-1' })).rejects.toMatchObject({ code: 'task_key_taken' })
  expect(await host.operator.request('tasks.list', {})).toHaveLength(3)

  await host.operator.request('tasks.land', { task: 'T-1' })
  const { cwd } = await eventually(() => leftBy('script-2', 'note'))
  expect(fs.existsSync(path.join(cwd, 'draft.txt'))).toBe(true)
  expect((await show(third)).stuck_behind).toBeUndefined()
  await host.operator.request('tasks.start', { tasks: [third] })
  await reaches(third, 'no_change')
  const fourth = await add('nothing', { after: [third] })
  await add('nothing', { after: [fourth] })
  expect(await host.operator.request('attention.list', {})).toMatchObject([{ kind: 'blocked', task: fourth }])
})

test('queued tasks start in their order after a restart, and a cancelled one never starts', async () => {
  const { host, add, reaches, show } = await taskWorld()
  await host.operator.request('pause.set', { paused: true })
  await host.operator.request('launches.limit', { at_once: 1 })
  const tasks = [await add('one'), await add('two'), await add('three')]
  await host.operator.request('tasks.cancel', { tasks: [tasks[1]] })
  await host.restart()
  await host.operator.request('pause.set', { paused: false })
  await reaches(tasks[2], 'no_change')
  expect(await Promise.all(tasks.map(show))).toMatchObject([
    { agent: 'script-1' },
    { status: 'cancelled', launches: [] },
    { agent: 'script-2' },
  ])
})

test('a second start of a plan keeps its order', async () => {
  const { host } = await taskWorld()
  await host.operator.request('pause.set', { paused: true })
  const ada = await host.agent('ada')
  const first = await ada.call('task_add', { task: 'one', launcher: 'script' })
  const second = await ada.call('task_add', { task: 'two', launcher: 'script', after: [first.task] })
  const start = () => host.operator.request('tasks.start', { tasks: [first.task, second.task] })
  await start()
  expect(await start()).toMatchObject([{ status: 'queued' }, { status: 'blocked' }])
})

test('a task that is continued while it is being cancelled goes on', async () => {
  const { host, add, reaches } = await taskWorld()
  const task = await add('edit note hang')
  await eventually(() => leftBy('script-1', 'pids'))
  await Promise.all([
    host.operator.request('tasks.cancel', { tasks: [task] }),
    host.operator.request('tasks.continue', { task }),
  ])
  await eventually(() => leftBy('script-2', 'pids'))
  expect((await reaches(task, 'working')).agent).toBe('script-2')
})

test('work that was stopped needs the operator, and once it is forced there is nothing to restore', async () => {
  const { host, reaches, show } = await taskWorld()
  const [ada, bo] = await host.agents('ada', 'bo')
  const { session, worktree } = await ada.start('Round the totals', { task_key: 'T-1', worktree: true })
  await bo.start('Rename the logger', { claims: ['src'] })
  writeFiles(worktree, { 'src/a.txt': rows({ 1: 'ada' }) })
  const { changeset, status } = await ada.call('commit_and_land', { message: 'Round' })
  expect(status).toBe('stopped')
  await host.operator.request('sessions.end', { session })
  expect(await show('T-1')).toMatchObject({ status: 'needs_you', need: 'stop', changeset })

  await host.operator.request('changesets.force', { changeset })
  await reaches('T-1', 'landed')
  expect(await host.operator.request('worktrees.list', {})).toEqual([])
  await expect(host.operator.request('sessions.restore', { session })).rejects.toMatchObject({ code: 'nothing_saved' })
})

test('5,000 tasks in one chain all learn that the first is cancelled, and are listed from memory', async () => {
  const { host, add } = await taskWorld()
  await host.operator.request('pause.set', { paused: true })
  const first = await add('nothing')
  let last = first
  for (let round = 0; round < 5; round++) {
    const tasks = Array.from({ length: 1000 }, (_, at) => ({
      launcher: 'script',
      task: 'x',
      after: [at ? at - 1 : last],
    }))
    last = (await host.operator.request('tasks.add', { tasks })).at(-1)!.task
  }
  await host.operator.request('tasks.cancel', { tasks: [first] })
  const reads = [vi.spyOn(host.core.store, 'all'), vi.spyOn(host.core.store, 'get')]
  const listed = await host.operator.request('tasks.list', {})
  expect(listed.filter(({ stuck_behind }) => stuck_behind === first)).toHaveLength(5000)
  expect(reads.flatMap(({ mock }) => mock.calls).filter(([, sql]) => /task|changesets|sessions/.test(sql))).toEqual([])
})
