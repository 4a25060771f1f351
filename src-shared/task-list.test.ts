import { expect, test } from 'vitest'
import { tasksInList } from './task-list'

test.each([
  ['bullets and numbers', '- a\n* b\n\n1. c\n2) d\n• e', ['a', 'b', 'c', 'd', 'e']],
  ['check boxes', '- [ ] a\n- [x] done\n- [ ]\n-\n- [#7] b', ['a', '[#7] b']],
  ['text around it', '# Tonight\n\nDo these:\n\n- a\n\n## Later\n\n- b\n\nThanks', ['a', 'b']],
  ['details', '- a\n  more\n  - part\n\n  ```\n  - code\n  ```\n- b', ['a\nmore\n- part\n\n```\n- code\n```', 'b']],
  ['tabs', '- a\n\t- part\n- b', ['a\n- part', 'b']],
  ['a BOM and CRLF', '\uFEFF- a\r\n  more\r\n- b\r\n', ['a\nmore', 'b']],
  ['copied spaces and colours', '-\u00A0a \n  more\n\u001B[31m- b\u001B[0m\n- c', ['a\nmore', 'b', 'c']],
  ['a margin', '\n    - a\n      more\n    - b', ['a\nmore', 'b']],
  ['no bullets', '# Tonight\n-v is broken\n\n#7: Sort\n', ['-v is broken', '#7: Sort']],
  ['nothing', ' \n', []],
])('a list with %s', (_, text, tasks) => {
  expect(tasksInList(text)).toEqual(tasks)
})
