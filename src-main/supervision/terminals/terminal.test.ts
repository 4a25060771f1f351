import { spawnSync } from 'node:child_process'
import os from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { newId } from '@shared/ids'
import { SCROLLBACK_LINES, type TerminalFrame } from '@shared/terminals'
import { eventually, sandbox } from '../../testing/sandbox'
import { Pacer } from './pacer'
import { Screen } from './screen'
import { Terminal } from './terminal'
import { show } from './viewer'

const pacer = new Pacer()

function start(script: string, env = {}) {
  const record = { mark: newId('program'), started() {}, ended() {} }
  const terminal = new Terminal({ command: ['sh', '-c', script], cwd: os.tmpdir(), env }, record, pacer)
  onTestFinished(() => terminal.end().then(() => {}))
  return terminal
}

const shows = (terminal: Terminal, text: string) => eventually(() => terminal.screen.text().includes(text))

test('a program has a terminal that takes keys and sizes, and its exit status is told', async () => {
  const terminal = start('read name; stty size; echo "hello $name, ${GONE-unset}"; exit 7', { GONE: undefined })
  terminal.resize({ cols: 90, rows: 20 })
  terminal.type('ada\r')
  expect(await terminal.exited).toEqual({ code: 7 })
  expect(terminal.screen.text()).toBe('ada\n20 90\nhello ada, unset')
})

test('a long prompt is one bracketed paste that nothing in it can end, then Enter', async () => {
  const long = 'x'.repeat(20_000)
  const expected = `\x1b[200~one\r[201~${long}\x1b[201~\r`
  const terminal = start(`stty raw -echo; printf '\\033[?2004hready'; head -c ${expected.length} | cat -v | tr -s x`)
  await shows(terminal, 'ready')
  terminal.paste(`one\n\x1b[201~${long}`)
  terminal.type('\r')
  await terminal.exited
  expect(terminal.screen.text()).toBe('ready^[[200~one^M[201~x^[[201~^M')
})

test('with no window, a program that asks where the cursor is gets an answer', async () => {
  const terminal = start("stty raw -echo; printf '\\033[6n'; head -c 6 | cat -v")
  await terminal.exited
  expect(terminal.screen.text()).toBe('^[[1;1R')
})

test('a flood that nobody watches ends, keeps its last lines, and holds no more than the scrollback', async () => {
  const terminal = start('seq 1 400000')
  await terminal.exited
  const lines = terminal.screen.text().split('\n')
  expect(lines.at(-1)).toBe('400000')
  expect(lines.length).toBeLessThan(SCROLLBACK_LINES + 50)
})

test('what a program printed just before its exit is not lost while the host is busy', async () => {
  const done = path.join(sandbox().root, 'done')
  const terminal = start(`seq 1 2000; touch "${done}"`)
  spawnSync('sh', ['-c', `until [ -e "${done}" ]; do :; done`], { timeout: 2000 })
  await terminal.exited
  expect(terminal.screen.text()).toMatch(/\n2000$/)
})

test('beside endless floods, another terminal answers', async () => {
  const floods = [start('yes'), start("yes | tr -d '\\n'")]
  await Promise.all(floods.map((flood) => shows(flood, 'y')))
  const quiet = start('read word; echo "got $word"')
  quiet.type('it\r')
  await quiet.exited
  expect(quiet.screen.text()).toContain('got it')
})

test('a viewer that falls behind is sent nothing, and then the whole screen', async () => {
  const screen = new Screen({ cols: 40, rows: 5 })
  const frames: TerminalFrame[] = []
  let congested = false
  await screen.write('one\r\n')
  const viewer = { push: (frame: TerminalFrame) => frames.push(frame), congested: () => congested }
  onTestFinished(show(screen, { ...viewer, signal: new AbortController().signal }))
  await screen.write('two\r\n')
  congested = true
  await screen.write('three')
  expect(frames).toMatchObject([{ reset: true, data: expect.stringContaining('one') }, { data: 'two\r\n' }])
  screen.dispose()
  congested = false
  await eventually(() => frames[2])
  expect(frames[2]).toMatchObject({ reset: true, data: 'one\r\ntwo\r\nthree' })
})
