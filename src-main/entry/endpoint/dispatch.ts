import { isJsonObject, type JsonObject } from '@shared/calls'
import type { Way } from '../tools/invocation'
import type { Result } from '../tools/result'
import type { Tool } from '../tools/tool'
import type { Toolbox } from '../tools/toolbox'
import type { Exchange } from './exchange'
import { INVALID_PARAMS, METHOD_NOT_FOUND, RpcError, SERVER_ERROR } from './errors'

/** Answers the requests that are ours rather than the SDK's, alike for every revision. */
export async function dispatch(toolbox: Toolbox, exchange: Exchange): Promise<JsonObject> {
  const { sender, request } = exchange
  const { _meta, ...params } = request.params ?? {}
  if (request.method === 'tools/list') return { tools: toolbox.registry.listFor(sender) }
  if (request.method === 'tools/call') {
    const tool = typeof params.name === 'string' ? toolbox.registry.toolFor(sender, params.name) : undefined
    if (!tool) {
      const name = JSON.stringify(params.name ?? '').slice(0, 100)
      throw new RpcError(INVALID_PARAMS, `Unknown tool ${name}. tools/list has those that you may use.`)
    }
    const { text, structuredContent, isError } = await call(toolbox, exchange, tool, params.arguments, 'tool')
    return { content: [{ type: 'text', text }], structuredContent, isError }
  }
  const tool = toolbox.registry.methodFor(sender, request.method)
  if (!tool) throw new RpcError(METHOD_NOT_FOUND, `Method not found: ${request.method.slice(0, 100)}`)
  return methodResult(await call(toolbox, exchange, tool, params, 'method'))
}

async function call(toolbox: Toolbox, exchange: Exchange, tool: Tool, args: unknown, way: Way): Promise<Result> {
  const { agent, connection, cwd, lenient } = exchange.sender
  const caller = { agent: agent.name, connection, cwd, replay: false }
  const sendable = await exchange.follow(() => toolbox.invoke({ tool, arguments: args, caller, way, lenient }))
  if (sendable) return sendable.result
  // This only ends the handling of the request: a cancelled exchange sends nothing.
  throw new RpcError(SERVER_ERROR, 'The request was cancelled.')
}

/** A method's caller is a program, not a model, so its result is never cut. */
function methodResult({ wholeJson, isError }: Result): JsonObject {
  const whole: unknown = JSON.parse(wholeJson)
  const { notices: _none, ...data } = isJsonObject(whole) ? whole : {}
  if (!isError || !isJsonObject(data.error)) return data
  const { code, message } = data.error
  throw new RpcError(code === 'invalid_arguments' ? INVALID_PARAMS : SERVER_ERROR, String(message), data.error)
}
