import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { briefIn } from '../../../testing/brief'
import { sandbox, writeFiles } from '../../../testing/sandbox'
import { claude } from './claude'
import { ClaudeListener } from './listener'
import { settingsFor } from './settings'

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

test("an answer's tokens count once, and a resume does not lose the earlier cost", () => {
  const file = path.join(sandbox().root, 'transcript.jsonl')
  const answer = (id: string, output_tokens: number) =>
    `${JSON.stringify({ type: 'assistant', message: { id, usage: { input_tokens: 10, cache_read_input_tokens: 5, output_tokens } } })}\n`
  fs.writeFileSync(file, answer('a', 1) + answer('a', 3) + answer('b', 4))
  const listener = new ClaudeListener({ input_tokens: 0, output_tokens: 0, usd: 2 })
  listener.read({ hook_event_name: 'Stop', session_id: 'one', transcript_path: file }, undefined)
  expect(listener.poll()).toEqual([{ kind: 'usage', usage: { input_tokens: 30, output_tokens: 7, cached_tokens: 10 } }])
  expect(listener.poll()).toEqual([])
  expect(listener.read({ cost: { total_cost_usd: 0.5 } }, 'status').events).toEqual([
    { kind: 'usage', usage: { usd: 2.5 } },
  ])
})

const RULE = '─'.repeat(40)
test.each([
  [['● 1. First', '  2. Second', RULE, '❯ ', RULE, '? for shortcuts'], true],
  [['❯ Make a tag', RULE, ' Do you want to proceed?', ' ❯ 1. Yes', '   2. No'], false],
  [[RULE, '❯ ', RULE, 'text', RULE, ' Make auto mode your default?', ' ❯ 1. Yes'], false],
])('whether %j takes text', (screen, takes) => {
  expect(claude.takesText!(screen)).toBe(takes)
})
