import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseStatusFile } from './status-file'

const read = (text: string) => parseStatusFile(text).map((task) => `${task.status} ${task.title}`)

test.each([
  ['- [ ] Round totals', 'todo'],
  ['-[] Round totals', 'todo'],
  ['* [X] Round totals', 'done'],
  ['1. [~] Round totals', 'in_progress'],
  ['[x] Round totals', 'done'],
  ['> - [x] **Round totals** <!-- at last -->', 'done'],
  ['- [ ] Round totals (blocked on the tax table)', 'blocked'],
  ['- [ ] 🚧 Round totals', 'in_progress'],
  ['- [ ] ~~Round totals~~', 'cancelled'],
  ['- ~~Round totals~~', 'done'],
  ['✔️ Round totals', 'done'],
  ['- Round totals :white_check_mark:', 'done'],
  ['- TODO: Round totals', 'todo'],
  ['- DONE Round totals', 'done'],
  ['- [WIP] Round totals', 'in_progress'],
  ['- **Blocked:** Round totals', 'blocked'],
  ['- Round totals — In-Progress', 'in_progress'],
  ['- Round totals: ✅ done', 'done'],
  ['- Round totals: not done', 'todo'],
  ['## ✅ Round totals', 'done'],
  ['## Round totals\n\n**Status:** 🟡 In progress', 'in_progress'],
  ['## 🚧 In progress\n- Round totals\n  - to even\n## Notes\n- Ask about tax', 'in_progress'],
  ['Blocked\n-------\n- [ ] Round totals', 'blocked'],
  ['Done:\n- Round totals\n\nBlocked:\n- None', 'done'],
  ['| # | Task | Status |\n|--|:--|--:|\n| 1 | Round totals | ✅ Done |', 'done'],
  ['State | Item\n--- | ---\n🔴 | Round totals', 'blocked'],
  ['| Task | Done? |\n|-|-|\n| Round totals | yes |', 'done'],
  ['| Task | Status |\n|-|-|\n\x1b[32m| Round totals | Done |\x1b[0m', 'done'],
  ['\x1b[1;31m- [!] Round totals\x1b[0m', 'blocked'],
  ['| | |\n|-|-|\n| Round totals | WIP |', 'in_progress'],
])('%j', (text, status) => {
  expect(read(text)).toEqual([`${status} Round totals`])
  expect(read(`# Status\r\n\r\n${text.replaceAll('\n', '  \r\n')}\r\n`)).toEqual([`${status} Round totals`])
})

test('prose, links, legends, comments, code and other tables hold no tasks', () => {
  const text = [
    '---\nstatus: done\n---',
    '# Status\nStatus: active\nWe are done with most of it.',
    '- Open the door\n- [x](https://example.invalid)',
    'Legend: ✅ done, 🚧 in progress\n- ✅ Done',
    '<!--\n- [ ] hidden\n-->',
    '```\n- [ ] sample\n```',
    '| Port | Use |\n|-|-|\n| 80 | web |',
  ]
  expect(read(text.join('\n'))).toEqual([])
})

test('a row gives its line and its owner', () => {
  expect(parseStatusFile('| Task | Owner | Status |\n|-|-|-|\n| A \\| B | rhea | |')).toEqual([
    { status: 'todo', title: 'A | B', owner: 'rhea', line: 3 },
  ])
})

test('any text gives tasks with a title and a line of the file', () => {
  const piece = fc.constantFrom('- ', '[x]', '|', '-', '\n', '# ', '✅', 'done', ': ', '```', '<!--', 'a', '~~', '**')
  const property = fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
    const lines = pieces.join('').split('\n')
    for (const task of parseStatusFile(pieces.join(''))) expect(task.title && lines[task.line - 1]).toBeTruthy()
  })
  fc.assert(property, { seed: 9, numRuns: 500 })
})
