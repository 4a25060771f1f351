import { expect, test } from 'vitest'
import { eventually } from '../../../testing/sandbox'
import { TestAgent } from '../../../testing/host'
import { leftBy } from '../../../testing/scripted-launcher'
import { taskWorld } from '../../../testing/tasks'

test("an agent's plan waits for the operator, keeps its order, and can be followed", async () => {
  const { host } = await taskWorld('tasks: { agents_may_start: 5 }\n')
  const ada = await host.agent('ada')
  await ada.start('Plan the release')
  const first = await ada.call('task_add', { task: 'edit land', launcher: 'script', task_key: 'T-1' })
  const second = await ada.call('task_add', { task: 'nothing', after: ['T-1'] })
  expect([first.status, second.status]).toEqual(['proposed', 'proposed'])
  expect((await ada.call('task_add', { task: 'nothing', after: ['T-1'] })).task).toBe(second.task)
  expect((await ada.try('task_add', { task: 'other', after: ['T-9'] })).error.code).toBe('unknown_task')
  expect((await ada.try('task_add', { task: 'other', launcher: 'nope' })).error.code).toBe('unknown_launcher')
  expect((await ada.call('task_list')).tasks).toMatchObject([
    { task: second.task, after: [first.task] },
    { task: first.task, untrusted: { title: 'edit land', task_key: 'T-1' } },
    { status: 'working', agent: 'ada' },
  ])

  const tasks = [first.task, second.task]
  await expect(host.operator.request('tasks.start', { tasks })).rejects.toMatchObject({ code: 'launcher_required' })
  const waiting = ada.call('task_list', { task: second.task, wait_s: 45 })
  expect((await host.operator.request('tasks.start', { tasks, launcher: 'script' }))[1].status).toBe('blocked')
  expect((await waiting).tasks).toMatchObject([{ status: 'no_change' }])
  expect((await ada.call('task_list', { task: 'T-1' })).tasks).toMatchObject([{ status: 'landed' }])
})

test("one allowance covers all that stems from the operator's task", async () => {
  const { host, add, show } = await taskWorld('tasks: { agents_may_start: 2 }\n')
  const propose = async (name: string, task: string) => {
    const agent = new TestAgent(name, (await eventually(() => leftBy(name, 'note'))).env.SWARMDECK_TOKEN)
    await agent.connect(host.info.mcp_url)
    return agent.call('task_add', { task }).finally(() => agent.client.close())
  }
  const root = await add('note hang')
  const child = await propose('script-1', 'note hang too')
  const later = [
    await propose('script-2', 'two'),
    await propose('script-2', 'three'),
    await propose('script-1', 'four'),
  ]
  expect([child, ...later].map(({ status }) => status === 'proposed')).toEqual([false, false, true, true])
  expect(await show(child.task)).toMatchObject({ parent: root, proposed_by: 'script-1', launcher: 'script' })
})
