import { type Api, type Json, listed, newId, NO_USAGE, sendEvents, sendJson, textOf } from './api'
import type { Reply, ToolStep } from './steps'

const TITLE: Reply = { kind: 'say', text: '{"title":"A scripted conversation"}' }
const UNSANDBOXED = { sandbox_permissions: 'require_escalated', justification: 'The script says so.' }

const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')
const marked = (mark: string, text: string) => text.replace(/\n$/, '').replace(/^/gm, mark)

function toolUse(step: ToolStep): [name: string, input: unknown] {
  switch (step.kind) {
    // Codex has no tool for reading.
    case 'read':
      return ['exec_command', { cmd: `cat '${step.path}'` }]
    case 'write':
      return ['apply_patch', patch(`*** Add File: ${step.path}`, marked('+', step.content))]
    case 'edit':
      return ['apply_patch', patch(`*** Update File: ${step.path}`, '@@', marked('-', step.from), marked('+', step.to))]
    case 'shell':
      return ['exec_command', { cmd: step.command, ...(step.unsandboxed && UNSANDBOXED) }]
    case 'call':
      return [`mcp__swarmdeck__${step.tool}`, step.args]
  }
}

function itemOf(reply: Reply) {
  if (reply.kind === 'say')
    return {
      type: 'message',
      id: newId('msg'),
      role: 'assistant',
      content: [{ type: 'output_text', text: reply.text }],
    }
  const [name, input] = toolUse(reply)
  const code = `const result = await tools.${name}(${JSON.stringify(input)}); text(result.output ?? result)`
  return { type: 'custom_tool_call', call_id: newId('call'), name: 'exec', input: code }
}

function toolsIn(tools: Json[]): Json[] {
  return tools.flatMap((tool) => (tool.tools ? toolsIn(tool.tools) : [listed(tool.name ?? tool.type, tool)]))
}

/** As Codex uses it: the model calls a tool by writing JavaScript. */
export const openaiResponses: Api = {
  route: /^\/v1\/responses$/,

  read({ instructions = '', input, tools = [] }) {
    const items = input.filter((item: Json) => !item.tools)
    const firstOfUser = items.findIndex(({ role }: Json) => role === 'user')
    return {
      system: instructions + textOf(items.slice(0, firstOfUser)),
      messages: items.slice(firstOfUser).map((item: Json) => ({
        fromModel: item.role === 'assistant' || item.type === 'custom_tool_call',
        text: textOf(item.content ?? item.output ?? item.input),
      })),
      tools: toolsIn([...tools, ...input.filter((item: Json) => item.tools)]),
    }
  },

  answer(response, reply, { input, output, cached }) {
    const id = newId('resp')
    const usage = {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      total_tokens: input + output,
    }
    sendEvents(response, [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: itemOf(reply) },
      { type: 'response.completed', response: { id, usage } },
    ])
  },

  isAside: (body) => body.text?.format !== undefined,

  answerAside: (response, body) => openaiResponses.answer(response, TITLE, NO_USAGE, body),

  refuse(response, { kind, message }) {
    const [status, type] = kind === 'usage_limit' ? [429, 'usage_limit_reached'] : [400, 'invalid_request_error']
    sendJson(response, status, { error: { type, message } })
  },
}
