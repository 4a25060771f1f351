import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { briefIn } from '../../../testing/brief'
import { sandbox, writeFiles } from '../../../testing/sandbox'
import { claude } from './claude'
import { ClaudeListener } from './listener'
import { commandHooks, settingsFor } from './settings'

test("the user's own status line still gets its input, and settings that cannot be read only leave a note", () => {
  const { root, home } = sandbox()
  const brief = briefIn(root)
  brief.hooks.command = () => `cat > ${root}/ours`
  writeFiles(home, { '.claude/settings.json': JSON.stringify({ statusLine: { command: 'tr a-z A-Z # mine' } }) })
  const { command } = settingsFor(brief).values.statusLine as { command: string }
  expect(execFileSync('sh', ['-c', command], { input: 'cost', encoding: 'utf8' })).toBe('COST')
  expect(fs.readFileSync(path.join(root, 'ours'), 'utf8')).toBe('cost')

  writeFiles(home, { '.claude/settings.json': '{' })
  expect(settingsFor(brief).values).not.toHaveProperty('statusLine')
  expect(settingsFor(brief).notes).toEqual([expect.stringContaining('settings.json')])
})

test("an answer's tokens count once, also in a resumed or forked conversation", () => {
  const { root } = sandbox()
  const listener = new ClaudeListener({ input_tokens: 100, output_tokens: 10 })
  const answer = (id: string, output_tokens: number, timestamp = new Date()) =>
    `${JSON.stringify({ type: 'assistant', timestamp, message: { id, usage: { input_tokens: 10, cache_read_input_tokens: 5, output_tokens } } })}\n`
  const first = answer('old', 10, new Date(0)) + answer('a', 1) + answer('a', 3)
  writeFiles(root, { first, fork: first + answer('b', 4) })
  const usages = ['first', 'fork', 'first'].map((name) => {
    listener.read({ hook_event_name: 'Stop', session_id: name, transcript_path: path.join(root, name) }, undefined)
    return listener.poll()[0].usage
  })
  expect(usages[1]).toEqual({ input_tokens: 130, output_tokens: 17, cached_tokens: 10 })
  expect(listener.poll()).toEqual([])
  expect(usages[2]).toMatchObject({ input_tokens: 130 })
})

test.each([
  ['all of it', [2, 2.5]],
  ['a part of it', [1.5, 2]],
  ['none of it', [0, 0.5]],
  ['all of it, and is cleared', [2, 2.25, 0, 0.25]],
])('the earlier cost counts once when a resumed conversation brings %s', (_, costs) => {
  const listener = new ClaudeListener({ input_tokens: 0, output_tokens: 0, usd: 2 })
  const hooks = costs.map((total_cost_usd) => listener.read({ cost: { total_cost_usd } }, 'status'))
  expect(hooks.at(-1).events).toEqual([{ kind: 'usage', usage: { usd: 2.5 } }])
})

test.each([
  ['cli', 3],
  ['sdk-cli', 1],
])('started by its user as %s, it runs %i of the hooks that may be held', (CLAUDE_CODE_ENTRYPOINT, count) => {
  const { Stop, PermissionRequest } = commandHooks({ address: '', command: () => 'printf x' })
  const commands = [...Stop, ...PermissionRequest].flatMap(({ hooks }) => hooks.map(({ command }) => command))
  const options = { env: { CLAUDE_CODE_ENTRYPOINT }, encoding: 'utf8' } as const
  expect(execFileSync('/bin/sh', ['-c', commands.join('\n')], options)).toHaveLength(count)
})

const RULE = '─'.repeat(40)
test.each([
  [['● 1. First', '  2. Second', RULE, '❯ ', RULE, '? for shortcuts'], true],
  [['❯ Make a tag', RULE, ' Do you want to proceed?', ' ❯ 1. Yes', '   2. No'], false],
  [[RULE, '❯ ', RULE, 'text', RULE, ' Make auto mode your default?', ' ❯ 1. Yes'], false],
])('whether %j takes text', (screen, takes) => {
  expect(claude.takesText!(screen)).toBe(takes)
})
