import { expect, test } from 'vitest'
import { completionsAt } from './completion'

const values = { agent: ['ada', 'bo', 'dead'], project: ['my app'], status: ['ok'] }

test.each([
  ['|', ['agent:|', 'tool:|', 'status:|', 'project:|', 'text:|']],
  ['-st|', ['-status:|']],
  ['ad|', ['agent:ada |', 'agent:dead |']],
  ['AGENT:bo,d|', ['AGENT:bo,dead |', 'AGENT:bo,ada |']],
  ['agent:b| status:ok', ['agent:bo |status:ok']],
  ['project:|', ['project:"my app" |']],
  ['text:ad|', []],
])('%s is completed', (typed, expected) => {
  const completions = completionsAt(typed.replace('|', ''), typed.indexOf('|'), values)
  expect(completions.map(({ filter, caret }) => `${filter.slice(0, caret)}|${filter.slice(caret)}`)).toEqual(expected)
})
