import { expect, onTestFinished, test, vi } from 'vitest'
import { TaskRecords } from '../../supervision/tasks/records'
import { forgetOldTasks } from '../../supervision/tasks/upkeep'
import { eventually } from '../../testing/sandbox'
import { taskWorld } from '../../testing/tasks'

/** A paused host with `count` queued tasks, and what a subscriber is sent of them. */
async function follow(count: number) {
  const { host, add } = await taskWorld()
  await host.operator.request('pause.set', { paused: true })
  const tasks = Array.from({ length: count }, (_, n) => ({ launcher: 'script', task: `Chore ${n}` }))
  const added = count > 0 ? await host.operator.request('tasks.add', { tasks }) : []
  const pushes = []
  host.operator.subscribe('tasks', {}, (push) => pushes.push(push))
  const nextPushes = async () => {
    await eventually(() => pushes.at(-1)?.more === false)
    return pushes.splice(0)
  }
  return { host, add, ids: added.map(({ task }) => task), nextPushes }
}

test('every task is sent once, in pages, and after that only what changes', async () => {
  const { host, add, ids, nextPushes } = await follow(450)
  const pages = await nextPushes()
  expect(pages.map(({ reset, rows, more }) => [reset, rows.length, more])).toEqual([
    [true, 200, true],
    [false, 200, true],
    [false, 50, false],
  ])
  expect(pages.flatMap(({ rows }) => rows).reverse()).toEqual(await host.operator.request('tasks.list', {}))

  await host.operator.request('tasks.cancel', { tasks: [ids[7]] })
  expect(await nextPushes()).toMatchObject([{ reset: false, rows: [{ task: ids[7], status: 'cancelled' }] }])
  const task = await add('One more')
  expect(await nextPushes()).toMatchObject([{ reset: false, rows: [{ task, status: 'queued' }] }])
})

test('a subscriber learns that there are no tasks', async () => {
  const { nextPushes } = await follow(0)
  expect(await nextPushes()).toEqual([{ reset: true, rows: [], more: false }])
})

test('the list begins again when tasks are forgotten', async () => {
  // A host tidies up only now and then, so the test finds its records and tidies them itself.
  const adding = vi.spyOn(TaskRecords.prototype, 'add')
  onTestFinished(() => adding.mockRestore())
  const { host, ids, nextPushes } = await follow(2)
  await nextPushes()
  await host.operator.request('tasks.cancel', { tasks: [ids[0]] })
  await nextPushes()
  const inAYear = Date.now() + 365 * 86_400_000
  await forgetOldTasks({ ...host.core, records: adding.mock.contexts[0] }, inAYear, new AbortController().signal)
  expect(await nextPushes()).toMatchObject([{ reset: true, rows: [{ task: ids[1] }] }])
})
