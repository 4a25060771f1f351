import { expect, test } from 'vitest'
import { tasksFrom } from './task-list'

test('a pasted list loses its bullets and blank lines, and keeps its ticket ids', () => {
  expect(tasksFrom('- [ ] BILL-42: Round\r\n\r\n2. [#7] Sort\n  * UTF-8 names\n-v is broken')).toEqual([
    { task: 'BILL-42: Round', task_key: 'BILL-42' },
    { task: '[#7] Sort', task_key: '#7' },
    { task: 'UTF-8 names' },
    { task: '-v is broken' },
  ])
})
