import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Store } from '../store/database'
import { EventLog } from '../store/event-log'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { Settings } from './settings'
import { parseSettings } from './settings-file'

const TEXT = `target: 1.10
quiet_paths: "*.lock"
worktree: { setup: [npm, ci], copy: .env }
checks:
  - { name: ok, command: [true], gate: yes, timeout_s: 5 }
projects: { wiki: { target: pages } }
`

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['a BOM and CRLF', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
])('settings in %s are read as they were written', (_, bytes) => {
  expect(parseSettings(bytes)).toMatchObject({
    target: '1.10',
    quiet_paths: ['*.lock'],
    checks: [{ command: ['true'], gate: true, timeout_s: 5 }],
  })
})

test.each([
  ['target: main\ncheks: []', 'line 2: cheks: unknown key'],
  ['checks:\n  - name: a\n    command: npm test', 'line 3: checks.0.command: expected a list'],
  ['worktree: { copy: [../secret] }', 'expected a path inside the project'],
  ['worktree: { spare: 1.5 }', 'expected a whole number'],
  ['worktree: { spare: 33 }', 'expected at most 32'],
  ['remote: --upload-pack=x', 'line 1: remote'],
])('%j is refused with its line', (text, message) => expect(() => parseSettings(Buffer.from(text))).toThrow(message))

test('only the version that was trusted applies, also after a restart', () => {
  const { root, home } = sandbox()
  const store = new Store(path.join(root, 'state.db'))
  onTestFinished(() => store.close())
  const open = () => new Settings(home, store, new EventLog(store))
  const cause = { actor: 'operator' }
  writeFiles(home, { 'swarmdeck.yaml': TEXT })
  const settings = open()
  expect([settings.awaitsTrust(), settings.current().target]).toEqual([true, undefined])
  const { hash } = settings.state()
  settings.trust(cause, hash)
  writeFiles(home, { 'swarmdeck.yaml': 'target: other' })
  expect(() => settings.trust(cause, hash)).toThrow('has changed since you read it')
  expect(open().forProject('wiki')).toEqual({
    target: 'pages',
    pullRequests: false,
    worktree: { setup: ['npm', 'ci'], copy: ['.env'], spare: 0 },
  })
  fs.rmSync(path.join(home, 'swarmdeck.yaml'))
  expect(open().current().target).toBe('1.10')
  settings.trust(cause)
  expect(open().current().target).toBeUndefined()
})
