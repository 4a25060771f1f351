import { type Api, type Json, listed, sendEvents, sendJson } from './api'
import type { Reply, ToolStep } from './steps'

// One answer that fits each question that Gemini CLI asks on the side: which model to use, and who speaks next.
const ASIDE = JSON.stringify({
  reasoning: 'Scripted.',
  model_choice: 'flash',
  complexity_reasoning: 'Scripted.',
  complexity_score: 1,
  next_speaker: 'user',
})

function toolUse(step: ToolStep): [name: string, args: object] {
  switch (step.kind) {
    case 'read':
      return ['read_file', { file_path: step.path }]
    case 'write':
      return ['write_file', { file_path: step.path, content: step.content }]
    case 'edit': {
      const change = { old_string: `${step.from}\n`, new_string: `${step.to}\n` }
      return ['replace', { file_path: step.path, instruction: 'Replace the line.', ...change }]
    }
    case 'shell':
      return ['run_shell_command', { command: step.command }]
    case 'call':
      return [`mcp_swarmdeck_${step.tool}`, step.args]
  }
}

function candidatesOf(reply: Reply) {
  const asCall = ([name, args]: [string, object]) => ({ functionCall: { name, args } })
  const part = reply.kind === 'say' ? { text: reply.text } : asCall(toolUse(reply))
  return [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }]
}

function textOf({ parts }: Json): string {
  const textOfPart = ({ text, functionCall, functionResponse }: Json) =>
    text ?? (functionCall ? JSON.stringify(functionCall) : Object.values(functionResponse.response).join('\n'))
  return parts.map(textOfPart).join('\n')
}

/** As Gemini CLI uses it. */
export const geminiContent: Api = {
  route: /:(streamG|g)enerateContent$/,

  read: ({ systemInstruction = { parts: [] }, contents, tools = [] }) => ({
    system: textOf(systemInstruction),
    messages: contents.map((content: Json) => ({ fromModel: content.role === 'model', text: textOf(content) })),
    tools: tools
      .flatMap((group: Json) => group.functionDeclarations ?? [])
      .map((tool: Json) => listed(tool.name, tool)),
  }),

  answer(response, reply, { input, output, cached }) {
    const usageMetadata = {
      promptTokenCount: input,
      cachedContentTokenCount: cached,
      candidatesTokenCount: output,
      totalTokenCount: input + output,
    }
    sendEvents(response, [{ candidates: candidatesOf(reply), usageMetadata }])
  },

  answerAside: (response) => sendJson(response, 200, { candidates: candidatesOf({ kind: 'say', text: ASIDE }) }),

  refuse(response, { kind, message }) {
    if (kind === 'api_error')
      return sendJson(response, 400, { error: { code: 400, status: 'INVALID_ARGUMENT', message } })
    const daily = {
      '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
      violations: [{ quotaId: 'RequestsPerDay' }],
    }
    sendJson(response, 429, { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message, details: [daily] } })
  },
}
