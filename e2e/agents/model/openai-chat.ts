import { type Api, ASIDE, type Json, listed, newId, NO_USAGE, sendEvents, sendJson, textOf } from './api'
import type { Reply, ToolStep } from './steps'

function toolUse(step: ToolStep): [name: string, input: object] {
  switch (step.kind) {
    case 'read':
      return ['read', { filePath: step.path }]
    case 'write':
      return ['write', { filePath: step.path, content: step.content }]
    case 'edit':
      return ['edit', { filePath: step.path, oldString: `${step.from}\n`, newString: `${step.to}\n` }]
    case 'shell':
      return ['bash', { command: step.command, description: 'Run a command' }]
    case 'call':
      return [`swarmdeck_${step.tool}`, step.args]
  }
}

function deltaOf(reply: Reply) {
  if (reply.kind === 'say') return { role: 'assistant', content: reply.text }
  const [name, input] = toolUse(reply)
  const call = { index: 0, id: newId('call'), type: 'function', function: { name, arguments: JSON.stringify(input) } }
  return { role: 'assistant', tool_calls: [call] }
}

/** As OpenCode uses it. */
export const openaiChat: Api = {
  route: /^\/v1\/chat\/completions$/,

  read: ({ messages, tools = [] }) => ({
    system: textOf(messages.filter(({ role }: Json) => role === 'system')),
    messages: messages
      .filter(({ role }: Json) => role !== 'system')
      .map(({ role, content, tool_calls }: Json) => ({
        fromModel: role === 'assistant',
        text: textOf(tool_calls ?? content),
      })),
    tools: tools.map((tool: Json) => listed(tool.function.name, tool)),
  }),

  answer(response, reply, { input, output, cached }, { model }) {
    const chunk = { id: newId('chatcmpl'), object: 'chat.completion.chunk', model }
    const finish_reason = reply.kind === 'say' ? 'stop' : 'tool_calls'
    const usage = { prompt_tokens: input, prompt_tokens_details: { cached_tokens: cached }, completion_tokens: output }
    const chunks = [
      { ...chunk, choices: [{ index: 0, delta: deltaOf(reply) }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ]
    sendEvents(response, chunks, 'data: [DONE]\n\n')
  },

  answerAside: (response, body) => openaiChat.answer(response, ASIDE, NO_USAGE, body),

  refuse(response, { kind, message }) {
    const [status, type] = kind === 'usage_limit' ? [429, 'insufficient_quota'] : [400, 'invalid_request_error']
    sendJson(response, status, { error: { type, code: type, message } })
  },
}
