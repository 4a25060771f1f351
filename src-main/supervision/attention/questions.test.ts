import { expect, test } from 'vitest'
import { hasEnded } from '@shared/tasks'
import { hookedHost } from '../../testing/hooked-agent'
import { testHost } from '../../testing/host'
import { eventually } from '../../testing/sandbox'

const statusOf = async (host, task) => (await host.operator.request('tasks.show', { task })).status
const reaches = (host, task, status) => eventually(async () => (await statusOf(host, task)) === status)
const needs = (host) => host.operator.request('attention.list', {})

test('a question outlasts a restart, is asked once, and its later answer comes as a message', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const { question, answer } = await ada.call('ask_operator', { text: 'Which currency?' })
  expect(answer).toBeUndefined()
  await host.restart()
  expect((await ada.call('ask_operator', { text: 'Which currency?' })).question).toBe(question)
  expect(await needs(host)).toMatchObject([{ kind: 'question', question, text: 'ada asks: Which currency?' }])
  expect(await statusOf(host, 'BILL-42')).toBe('needs_you')
  await expect(bo.call('ask_operator', { question })).rejects.toThrow(/asked no question/)
  await expect(ada.call('ask_operator', {})).rejects.toThrow(/either/)

  const reply = () => host.operator.request('questions.answer', { id: 'BILL-42', text: 'Euros' })
  expect(await reply()).toMatchObject({ question, kept: false })
  await expect(reply()).rejects.toMatchObject({ code: 'no_question' })
  await host.restart()
  expect((await ada.call('who')).notices).toMatchObject([
    { from_operator: true, untrusted: { text: expect.stringMatching(/Which currency.*\n.*Euros$/) } },
  ])
  expect((await ada.call('ask_operator', { question })).answer).toBe('Euros')
  expect([await needs(host), await statusOf(host, 'BILL-42')]).toEqual([[], 'working'])
})

test('a waiting call hears an answer or a dismissal, and a land makes a question moot', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  await ada.start('Round the totals', { task_key: 'BILL-42' })
  const asking = async (text) => {
    const result = ada.call('ask_operator', { text, wait_s: 45 })
    return { result, item: await eventually(async () => (await needs(host))[0]) }
  }
  const first = await asking('Up or down?')
  await host.operator.request('questions.answer', { id: first.item.question, text: 'Up' })
  expect((await first.result).answer).toBe('Up')
  const second = await asking('And tax?')
  await host.operator.request('attention.dismiss', { keys: [second.item.key] })
  expect(await second.result).toMatchObject({ closed: true })

  for (const text of 'abcde') await ada.call('ask_operator', { text })
  await expect(ada.call('ask_operator', { text: 'f' })).rejects.toThrow(/At most 5/)
  await ada.land({ 'new.txt': 'x\n' }, { done: true })
  await reaches(host, 'BILL-42', 'landed')
  expect(await needs(host)).toEqual([])
  expect((await host.operator.request('attention.since', {})).asked).toHaveLength(7)
})

test('an agent that has asked is not told to land, and the answer wakes it', async () => {
  const host = await hookedHost()
  const ada = await host.launch({ task_key: 'T-1' })
  await ada.edit('draft.txt', 'half\n')
  await ada.mcp.call('ask_operator', { text: 'Which currency?' })
  expect(await ada.endTurn()).toBe('')
  const woken = ada.awaitWake()
  expect((await needs(host)).map(({ kind }) => kind)).toEqual(['question'])
  await host.operator.request('questions.answer', { id: 'T-1', text: 'Euros' })
  expect(await woken).toContain('The answer: Euros')
})

test('the answer to an agent that has gone continues its task, on its edits', async () => {
  const host = await hookedHost()
  const ada = await host.launch({ task_key: 'T-1' })
  await ada.edit('draft.txt', 'half\n')
  await ada.mcp.call('ask_operator', { text: 'Which currency?' })
  await ada.type('exit')
  await ada.reaches('exited')
  await host.restart()
  expect((await needs(host)).map(({ kind }) => kind)).toEqual(['question'])
  await host.operator.request('questions.answer', { id: 'T-1', text: 'Euros' })
  await ada.started()
  expect(ada.noted('args').at(-1)).toBe('The answer: Euros')
  expect(await ada.hook('PreToolUse', { tool_name: 'mcp__swarmdeck__commit_and_land', tool_input: {} })).toBe('')
  expect((await host.operator.request('tasks.diff', { task: 'T-1' })).diff).toContain('+half')
})

test('an agent that asked before it edited goes on in its conversation, also if the answer comes as it exits', async () => {
  const host = await hookedHost()
  const ada = await host.launch({ task_key: 'T-1', unattended: true })
  const { dir } = ada
  await ada.mcp.call('ask_operator', { text: 'Which currency?' })
  await ada.endTurn()
  await Promise.all([host.operator.request('questions.answer', { id: 'T-1', text: 'Euros' }), ada.type('exit')])
  expect((await ada.started()).dir).toBe(dir)
  expect(ada.noted('args')).toEqual(expect.arrayContaining(['--resume=conversation-1', 'The answer: Euros']))
  const { history } = await host.operator.request('tasks.show', { task: 'T-1' })
  expect(history.filter(({ status }) => hasEnded(status))).toEqual([])
})
