import { expect, onTestFinished, test, vi } from 'vitest'
import { hookedHost } from '../../testing/hooked-agent'
import { eventually } from '../../testing/sandbox'
import { NOTHING_SPENT, taskOverrun } from './budget-rule'
import { noCostItems } from './trouble-items'

const spend = (agent, usd) =>
  agent.hook('Status', { cost: { total_cost_usd: usd } }, { channel: 'status' }).catch(() => {})
const show = (host, task) => host.operator.request('tasks.show', { task })
const needs = (host) => host.operator.request('attention.list', {})

test('a budget counts from where it was last granted, and is passed only beyond its limit', () => {
  const limits = { tokens_per_task: 1000 }
  expect(taskOverrun({ usd: 9, tokens: 1000 }, NOTHING_SPENT, limits)).toBeUndefined()
  expect(taskOverrun({ usd: 9, tokens: 1001 }, NOTHING_SPENT, limits)).toMatch(/1,001 tokens.*1,000 tokens/)
  expect(taskOverrun({ usd: 9, tokens: 2001 }, { usd: 0, tokens: 1001 }, limits)).toBeUndefined()
})

test('a budget in dollars that cannot bind a launcher is reported, once', () => {
  const tokens = { input_tokens: 9, output_tokens: 9 }
  const launches = [
    { launcher: 'codex', usage: tokens },
    { launcher: 'codex', usage: tokens },
    { launcher: 'claude', usage: { ...tokens, usd: 1 } },
  ]
  expect(noCostItems(launches, { usd_per_day: 5 })).toMatchObject([{ title: 'codex' }])
  expect([noCostItems(launches, {}), noCostItems(launches, { usd_per_day: 5, tokens_per_task: 9 })]).toEqual([[], []])
})

test.each(['budgets.extend', 'tasks.continue'] as const)(
  'a task past its budget is halted and kept, also over a restart, until %s',
  async (method) => {
    const host = await hookedHost({ 'swarmdeck.yaml': 'budget: { usd_per_task: 5 }' })
    const ada = await host.launch({ task_key: 'T-1', unattended: true })
    await ada.edit('draft.txt', 'half\n')
    await expect(host.operator.request('budgets.extend', { task: 'T-1' })).rejects.toMatchObject({
      code: 'within_budget',
    })
    await spend(ada, 5.5)
    await ada.reaches('exited')
    await host.restart()
    expect(await show(host, 'T-1')).toMatchObject({ status: 'needs_you', need: 'budget' })
    expect(await needs(host)).toMatchObject([
      { kind: 'budget', text: expect.stringContaining('$5.50, past its budget of $5.00') },
    ])

    await host.operator.request(method, { task: 'T-1' })
    await ada.started()
    expect(ada.noted('args').join(' ')).toContain('conversation-1')
    expect((await host.operator.request('tasks.diff', { task: 'T-1' })).diff).toContain('+half')
    expect([(await show(host, 'T-1')).status, await needs(host)]).toEqual(['working', []])
    await spend(ada, 11)
    await ada.reaches('exited')
    expect((await needs(host))[0].text).toContain('$11.00, past its budget of $10.50')
    await host.operator.request('tasks.land', { task: 'T-1' })
    await eventually(async () => (await show(host, 'T-1')).status === 'landed')
    expect(await needs(host)).toEqual([])
  },
)

test("the day's budget halts every agent and holds the queue, until it is extended or the day is over", async () => {
  const host = await hookedHost({ 'swarmdeck.yaml': 'budget: { usd_per_day: 5 }' })
  const [ada, bo] = [await host.launch(), await host.launch({ task: 'Write the guide' })]
  const both = (act) => Promise.all([ada, bo].map(act))
  await both((agent) => spend(agent, 3))
  await both((agent) => agent.reaches('exited'))
  expect((await needs(host)).map(({ kind }) => kind)).toEqual(['day_budget', 'day_budget'])
  const [{ task }] = await host.operator.request('tasks.add', { tasks: [{ launcher: 'claude', task: 'Wait' }] })
  await host.restart()
  expect(await show(host, task)).toMatchObject({ status: 'queued', launches: [] })
  await host.operator.request('tasks.cancel', { tasks: [task] })

  await host.operator.request('budgets.extend', {})
  await both((agent) => agent.started())
  await spend(ada, 9)
  await both((agent) => agent.reaches('exited'))
  expect((await host.operator.request('attention.since', {})).usage.usd).toBe(12)

  vi.useFakeTimers({ toFake: ['Date'], now: new Date().setHours(24, 0, 1), shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  await both((agent) => agent.started())
  expect(await needs(host)).toEqual([])
})

test('an agent that goes on spending after its land is ended, and its task stays landed', async () => {
  const host = await hookedHost({ 'swarmdeck.yaml': 'budget: { usd_per_task: 5 }' })
  const ada = await host.launch({ task_key: 'T-1' })
  await ada.edit('draft.txt', 'whole\n')
  await ada.mcp.call('commit_and_land', { done: true })
  await ada.run('true')
  await spend(ada, 6)
  expect((await ada.reaches('exited')).evidence).toContain('budget')
  expect([(await show(host, 'T-1')).status, await needs(host)]).toEqual(['landed', []])
})
