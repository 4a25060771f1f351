import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../../../testing/sandbox'
import { CodexListener } from './listener'

const DIALOG = ['› 1. Yes, proceed (y)', '  Press enter to confirm or esc to cancel', '']
const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } })

function listening(earlier?) {
  const file = path.join(sandbox().root, 'rollout.jsonl')
  const listener = new CodexListener(earlier)
  return {
    poll: (screen = []) => listener.poll(screen),
    hook: (hook_event_name, more = {}) =>
      listener.read({ session_id: 'ID', turn_id: 'turn', transcript_path: file, hook_event_name, ...more }),
    record: (payload, timestamp = new Date()) =>
      fs.appendFileSync(file, `${JSON.stringify({ timestamp, type: 'event_msg', payload })}\n`),
  }
}

test('a patch is an edit of each file that it adds, changes, moves or deletes', () => {
  const command = [
    '*** Begin Patch',
    '*** Add File: new file.txt',
    '+*** Add File: only text',
    '*** Update File: /wt/a.txt\r',
    '*** Move to: b.txt',
    '*** Delete File: c.txt',
    '*** End Patch',
  ].join('\n')
  const { events, conversation } = listening().hook('PreToolUse', { tool_name: 'apply_patch', tool_input: { command } })
  const paths = ['new file.txt', '/wt/a.txt', 'b.txt', 'c.txt']
  expect(events).toEqual([{ kind: 'before_tool', tool: { kind: 'edit', name: 'apply_patch', paths, diff: command } }])
  expect(conversation).toBe('ID')
})

test('one of our tools is reported by its own name, with its arguments', () => {
  const tool_name = 'mcp__swarmdeck__commit_and_land'
  const { events } = listening().hook('PreToolUse', { tool_name, tool_input: { done: true } })
  expect(events[0].tool).toEqual({ kind: 'swarmdeck', name: 'commit_and_land', input: { done: true } })
})

test('Escape is reported, an unknown hook is not, and a payload of another shape throws', () => {
  const { hook } = listening()
  expect(hook('Interrupt').events).toEqual([{ kind: 'interrupted' }])
  expect(hook('PreCompact').events).toEqual([])
  expect(() => hook('PostToolUse', { tool_name: 'apply_patch', tool_input: {} })).toThrow(/command/)
})

test('the latest total of tokens is reported once', () => {
  const { hook, record, poll } = listening()
  hook('UserPromptSubmit')
  record({ type: 'token_count', info: null })
  for (const input_tokens of [10, 30])
    record({
      type: 'token_count',
      info: { total_token_usage: { input_tokens, cached_input_tokens: 2, output_tokens: 4 } },
    })
  expect(poll()).toEqual([{ kind: 'usage', usage: { input_tokens: 30, cached_tokens: 2, output_tokens: 4 } }])
  expect(poll()).toEqual([])
})

test('of a resumed conversation only the new tokens are added', () => {
  const { hook, record, poll } = listening({ input_tokens: 1000, output_tokens: 100 })
  const total = (tokens) => ({ input_tokens: tokens, cached_input_tokens: 0, output_tokens: tokens })
  record({ type: 'token_count', info: { total_token_usage: total(50) } }, new Date(0))
  record({ type: 'token_count', info: { total_token_usage: total(57) } })
  hook('UserPromptSubmit')
  expect(poll()).toEqual([{ kind: 'usage', usage: { input_tokens: 1007, cached_tokens: 0, output_tokens: 107 } }])
})

test.each([
  ['{"error":{"type":"invalid_request_error","message":"No."}}', 'other', 'api_error'],
  ['No.', { http_connection_failed: { http_status_code: 502 } }, 'api_error'],
  ['No.', 'usage_limit_exceeded', 'usage_limit'],
])(
  'the failure %s of this turn is reported, and that of an earlier turn is not',
  (message, codex_error_info, cause) => {
    const { hook, record, poll } = listening()
    const error = { message, codex_error_info }
    record({ type: 'task_complete', turn_id: 'earlier', error })
    hook('UserPromptSubmit')
    expect(poll()).toEqual([])
    record({ type: 'task_complete', turn_id: 'turn', error })
    expect(poll()).toEqual([{ kind: 'turn_failed', cause, text: 'No.' }])
  },
)

test('a request is settled when its dialog has come and gone', () => {
  const { hook, poll } = listening()
  const [{ id }] = hook('PermissionRequest', bash('npm install')).events
  expect([poll(), poll(DIALOG)]).toEqual([[], []])
  expect([poll(), poll()]).toEqual([[{ kind: 'permission_settled', id }], []])
})

test('only one request at a time is answered with keys', () => {
  const { hook } = listening()
  const hasKeys = (command) => 'keys' in hook('PermissionRequest', bash(command)).events[0]
  hook('PermissionRequest', bash('allowed by a rule')).reply!({ kind: 'permit' })
  expect([hasKeys('first'), hasKeys('second')]).toEqual([true, false])
  hook('PostToolUse', bash('second'))
  expect(hasKeys('third')).toBe(false)
  hook('PostToolUse', bash('first'))
  expect(hasKeys('fourth')).toBe(true)
  hook('Interrupt')
  expect(hasKeys('fifth')).toBe(true)
})
