import { expect, test } from 'vitest'
import { readEvent } from '@shared/event-kinds'
import { CHECKOUT, HOST, OPERATOR } from '@shared/events'
import { isWorthTelling, storyOf } from './story'

test("the operator's own edits are not told as an agent's session", () => {
  const data = { session: 'ses_1', agent: CHECKOUT, title: '', paths: [], claims: [], changed: ['a.ts', 'b.ts'] }
  const told = (kind) => storyOf(readEvent({ seq: 1, at: 1, actor: HOST, kind, data }))
  expect(['session.started', 'edits.changed', 'session.ended'].map(told)).toEqual([
    'Your checkout has uncommitted edits to a.ts and 1 more',
    'You edited files in your checkout',
    'Your checkout has no more uncommitted edits',
  ])
})

test('tasks, questions, pull requests and automations are told in sentences', () => {
  const ids = { task: 'task_1', question: 'q_1', automation: 'auto_1', session: 'ses_1', project: '.' }
  const data = { ...ids, agent: 'ada', title: 'Tax', text: 'Euros' }
  const told = (kind) => storyOf(readEvent({ seq: 1, at: 1, actor: OPERATOR, kind, data }))
  expect(['task.needs_you', 'question.answered', 'pull_request.merged', 'automation.paused'].map(told)).toEqual([
    'Task “Tax”: Needs you',
    'the operator answered ada: Euros',
    'The pull request of “Tax” was merged',
    'the operator paused the automation “Tax”',
  ])
})

test('an event that only refreshes a list is left out', () => {
  for (const kind of ['task.changed', 'attention.changed', 'attention.looked'])
    expect(isWorthTelling({ kind }), kind).toBe(false)
})
