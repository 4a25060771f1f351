import { expect, test } from 'vitest'
import { cycleIn, type Draft, redraft, requestsFor } from './draft'

function drafted(afters: Record<string, string[]>): Draft[] {
  return Object.entries(afters).map(([text, after]) => ({ task: text, text, after }))
}

test('a ticket id that opens a task is its key', () => {
  const keys = requestsFor(redraft([], ['BILL-42: Round', '[#7] Sort', 'UTF-8 names'])).map(({ task_key }) => task_key)
  expect(keys).toEqual(['BILL-42', '#7', undefined])
})

test.each([
  ['an item is put before', ['new', 'a', 'b', 'c'], [[], [], [1], [2, 'task_old']]],
  ['items change places', ['c', 'b', 'a'], [[1, 'task_old'], [2], []]],
  ['an item is reworded', ['a', 'b, with care', 'c'], [[], [0], [1, 'task_old']]],
  ['an item is removed', ['a', 'c'], [[], ['task_old']]],
  ['an item is repeated', ['a', 'b', 'b', 'c'], [[], [0], [], [1, 'task_old']]],
])('the order stays with its items when %s', (_, texts, afters) => {
  const before = drafted({ a: [], b: ['a'], c: ['b', 'task_old'] })
  expect(requestsFor(redraft(before, texts)).map(({ after }) => after)).toEqual(afters)
})

test('a cycle names its own tasks, and not those behind it', () => {
  expect(cycleIn(drafted({ a: ['c'], b: ['task_old'], c: ['a'], d: ['c'] }))).toEqual([1, 3])
  expect(cycleIn(drafted({ a: [], b: ['a'], c: ['a', 'b'] }))).toEqual([])
})
