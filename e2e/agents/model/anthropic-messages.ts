import { type Api, ASIDE, type Json, listed, newId, NO_USAGE, sendEvents, sendJson, textOf } from './api'
import type { Reply, ToolStep } from './steps'

function toolUse(step: ToolStep): [name: string, input: object] {
  switch (step.kind) {
    case 'read':
      return ['Read', { file_path: step.path }]
    case 'write':
      return ['Write', { file_path: step.path, content: step.content }]
    case 'edit':
      return ['Edit', { file_path: step.path, old_string: `${step.from}\n`, new_string: `${step.to}\n` }]
    case 'shell':
      return ['Bash', { command: step.command }]
    case 'call':
      return [`mcp__swarmdeck__${step.tool}`, step.args]
  }
}

function blockOf(reply: Reply) {
  if (reply.kind === 'say')
    return { start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: reply.text } }
  const [name, input] = toolUse(reply)
  return {
    start: { type: 'tool_use', id: newId('toolu'), name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  }
}

/** As Claude Code uses it. */
export const anthropicMessages: Api = {
  route: /^\/v1\/messages$/,

  read: ({ system, messages, tools = [] }) => ({
    system: textOf(system),
    messages: messages.map(({ role, content }: Json) => ({ fromModel: role === 'assistant', text: textOf(content) })),
    tools: tools.map((tool: Json) => listed(tool.name, tool)),
  }),

  answer(response, reply, { input, output, cached }, { model }) {
    const { start, delta } = blockOf(reply)
    const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output }
    const message = { id: newId('msg'), type: 'message', role: 'assistant', model, content: [], usage }
    sendEvents(response, [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: start },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: reply.kind === 'say' ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ])
  },

  answerAside: (response, body) => anthropicMessages.answer(response, ASIDE, NO_USAGE, body),

  refuse(response, { kind, message }) {
    const [status, type] = kind === 'usage_limit' ? [429, 'rate_limit_error'] : [400, 'invalid_request_error']
    response.setHeader('x-should-retry', 'false')
    sendJson(response, status, { type: 'error', error: { type, message } })
  },
}
