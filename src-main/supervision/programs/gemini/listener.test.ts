import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import type { JsonObject } from '@shared/calls'
import type { Usage } from '@shared/steering'
import { sandbox } from '../../../testing/sandbox'
import { GeminiListener } from './listener'
import { dialogOn } from './screen'

const INPUT_LINE = ['────────', ' >   Type your message or @path/to/file', ' workspace (/directory)']
const box = (...lines: string[]) => ['╭────╮', ...lines.map((line) => `│ ${line} │`), '╰────╯']
const dialogFor = (what: string) => box('╭──╮', `│ ${what} │`, '╰──╯', 'Allow execution?', '● 1. Allow once', '  2. No')
const LIMIT = box('Usage limit reached for flash.', '/model to switch models.', '', '● 1. Keep trying', '  2. Stop')
const TOKENS = { input: 100, output: 10, cached: 40, thoughts: 5, tool: 0, total: 115 }

/** A listener whose first turn has begun. */
function running(earlier?: Usage) {
  const file = path.join(sandbox().root, 'session.jsonl')
  const listener = new GeminiListener(earlier)
  const hook = (name: string, more: JsonObject = {}) =>
    listener.read({ session_id: 'chat', transcript_path: file, hook_event_name: name, ...more })
  const record = (id: string, type: string, content: string, more = {}, timestamp = new Date().toISOString()) =>
    fs.appendFileSync(file, `${JSON.stringify({ id, timestamp, type, content, ...more })}\n`)
  const ask = (details: JsonObject) => hook('Notification', { notification_type: 'ToolPermission', details }).events
  const end = (response = '[no response text]') => hook('AfterAgent', { prompt_response: response }).events.at(-1)
  expect(hook('BeforeAgent')).toMatchObject({ conversation: 'chat', events: [{ kind: 'turn_started' }] })
  return { listener, hook, record, ask, end }
}

test('it is ready once, when its input box has stayed after its start and after the loading of a conversation', () => {
  const listener = new GeminiListener(undefined)
  const looks = (count: number, screen: string[]) => Array.from({ length: count }, () => listener.poll(screen)).flat()
  expect(looks(5, INPUT_LINE)).toEqual([])
  listener.read({ session_id: 'chat', hook_event_name: 'SessionStart' })
  expect([...looks(1, INPUT_LINE), ...looks(5, [' > An earlier prompt', '⠋ Resuming session...'])]).toEqual([])
  expect(looks(9, INPUT_LINE)).toEqual([{ kind: 'ready' }])
})

describe('tools', () => {
  test('an edit is refused, and news is added to a result, in its terms', () => {
    const { hook } = running()
    const edit = { tool_name: 'replace', tool_input: { file_path: 'a.txt' } }
    const before = hook('BeforeTool', edit)
    expect(before.events).toMatchObject([{ kind: 'before_tool', tool: { kind: 'edit', paths: ['a.txt'] } }])
    expect(before.reply!({ kind: 'refuse', text: 'Claimed' })).toEqual({
      json: { decision: 'deny', reason: 'Claimed' },
    })
    const after = hook('AfterTool', { ...edit, tool_response: { returnDisplay: { fileDiff: '+x' } } })
    expect(after.events).toMatchObject([{ tool: { diff: '+x' }, failed: false, dropsContext: false }])
    expect(after.reply!({ kind: 'add_context', text: 'News' })).toMatchObject({
      json: { hookSpecificOutput: { additionalContext: 'News' } },
    })
  })

  test('a failed read drops the news, and a failed command does not', () => {
    const { hook } = running()
    const read = { tool_name: 'read_file', tool_input: { file_path: 'x' }, tool_response: { error: { message: 'No' } } }
    const ran = {
      tool_name: 'run_shell_command',
      tool_input: { command: 'false' },
      tool_response: { llmContent: 'Output:\nExit Code: 1' },
    }
    expect(hook('AfterTool', read).events).toMatchObject([{ failed: true, dropsContext: true }])
    expect(hook('AfterTool', ran).events).toMatchObject([
      { tool: { command: 'false' }, failed: true, dropsContext: false },
    ])
  })

  test.each([
    ['swarmdeck', 'swarmdeck'],
    ['swarmdeck-launch', 'swarmdeck'],
    ['docs', 'other'],
  ])('a tool of the server %s is of the kind %s', (server_name, kind) => {
    const call = { tool_name: 'mcp_x', tool_input: {}, mcp_context: { server_name, tool_name: 'commit_and_land' } }
    expect(running().hook('BeforeTool', call).events).toMatchObject([{ tool: { kind } }])
  })

  test('an unknown hook is passed over, and a known hook in an unknown form is not', () => {
    const { hook } = running()
    expect(hook('PreCompress').events).toEqual([])
    expect(() => hook('BeforeTool', { tool_name: 'replace', tool_input: { file: 'a.txt' } })).toThrow('file_path')
  })
})

describe('turns', () => {
  test('tokens count once for each message, on top of those before a resume', () => {
    const { listener, record } = running({ input_tokens: 1000, output_tokens: 100 })
    record('old', 'gemini', '', { model: 'flash', tokens: TOKENS }, '2020-01-01T00:00:00.000Z')
    for (const id of ['a', 'a', 'b']) record(id, 'gemini', '', { model: 'flash', tokens: TOKENS })
    expect(listener.poll([])).toEqual([
      { kind: 'usage', usage: { input_tokens: 1200, output_tokens: 130, cached_tokens: 80 } },
    ])
    expect(listener.poll([])).toEqual([])
  })

  test('tokens in an unknown form give a note', () => {
    const { listener, record } = running()
    record('a', 'gemini', '', { tokens: { prompt: 1 } })
    expect(listener.poll([])).toMatchObject([{ kind: 'note' }])
  })

  test('the last words are those of the last message, and silence is no error', () => {
    const { hook, record, end } = running()
    expect(end()).toEqual({ kind: 'turn_ended' })
    hook('BeforeAgent')
    record('a', 'gemini', 'Second.', { model: 'flash' })
    expect(end('First.\nSecond.')).toEqual({ kind: 'turn_ended', lastWords: 'Second.' })
  })

  test.each([false, true])('an API error loses the prompt unless the model had answered (%s)', (answered) => {
    const { hook, record, end } = running()
    if (answered) record('a', 'gemini', 'Looking.', { model: 'flash' })
    record('b', 'error', '[API Error: {"error":{"code":400,"message":"Refused."}}]')
    expect(end('Looking.')).toEqual({
      kind: 'turn_failed',
      cause: 'api_error',
      text: 'Refused.',
      promptLost: !answered,
    })
    hook('BeforeAgent')
    expect(end()).toEqual({ kind: 'turn_ended' })
  })

  test('the dialog of a usage limit is reported once, and its end too', () => {
    const { listener } = running()
    const text = 'Usage limit reached for flash.'
    expect(listener.poll(LIMIT)).toEqual([
      { kind: 'turn_failed', cause: 'usage_limit', text, promptLost: true, closeKeys: '2' },
    ])
    expect(listener.poll(LIMIT)).toEqual([])
    expect(listener.poll(INPUT_LINE)).toEqual([{ kind: 'turn_started' }])
  })

  test('without its interface, the reason is in its last lines', () => {
    const screen = ['}', 'An unexpected critical error occurred: Your daily quo', 'ta is spent. (Status: 429)', '']
    expect(running().listener.poll(screen)).toMatchObject([
      { cause: 'usage_limit', text: 'Your daily quota is spent. (Status: 429)' },
    ])
  })

  test('Escape is reported once', () => {
    const { listener, record } = running()
    record('a', 'info', 'Request cancelled.')
    expect([listener.poll([]), listener.poll([])]).toEqual([[{ kind: 'interrupted' }], []])
  })
})

describe('dialogs', () => {
  test('a request lasts until its dialog has come and gone', () => {
    const { listener, ask } = running()
    expect(ask({ type: 'exec', command: 'rm a' })).toMatchObject([
      { kind: 'permission_asked', id: '1', tool: { command: 'rm a' } },
    ])
    expect([listener.poll(INPUT_LINE), listener.poll(dialogFor('rm a'))]).toEqual([[], []])
    expect(listener.poll(INPUT_LINE)).toEqual([{ kind: 'permission_settled', id: '1' }])
  })

  test('of parallel requests only the one on the screen is offered, and none if that is in doubt', () => {
    const { listener, ask } = running()
    ask({ type: 'exec', command: 'rm a' })
    expect(ask({ type: 'exec', command: 'touch b' })).toEqual([{ kind: 'permission_settled', id: '1' }])
    ask({ type: 'exec', command: 'rm a b' })
    expect(listener.poll(dialogFor('touch b'))).toMatchObject([{ tool: { command: 'touch b' } }])
    expect(listener.poll(dialogFor('rm a'))).toMatchObject([{ id: '2' }, { tool: { command: 'rm a' } }])
    expect(listener.poll(dialogFor('rm a b'))).toEqual([{ kind: 'permission_settled', id: '1' }])
  })

  test("the request for an MCP tool shows the tool's arguments", () => {
    const { hook, ask } = running()
    const mcp_context = { server_name: 'swarmdeck', tool_name: 'meta_exec' }
    hook('BeforeTool', { tool_name: 'mcp_swarmdeck_meta_exec', tool_input: { command: 'ls' }, mcp_context })
    expect(ask({ type: 'mcp', serverName: 'swarmdeck', toolName: 'meta_exec' })).toMatchObject([
      { tool: { kind: 'swarmdeck', input: { command: 'ls' } } },
    ])
  })

  test("the model's own question is a dialog and no permission, and so is shell mode", () => {
    const question = box(
      'Answer Questions',
      'Which colour?',
      '> Enter your response',
      'Enter to submit · Esc to cancel',
    )
    expect(running().ask({ type: 'ask_user' })).toEqual([])
    expect(dialogOn(question)).toBe('Which colour?')
    expect(dialogOn(['  shell mode enabled (esc to disable)    1 MCP server', ' !   Type your shell command'])).toMatch(
      'shell mode',
    )
    expect(dialogOn([...question, ...INPUT_LINE])).toBeUndefined()
  })
})
