import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Implementation, JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js'
import { createMcpHandler, type McpHttpHandler, PROTOCOL_VERSION_META_KEY, Server } from '@modelcontextprotocol/server'
import { isJsonObject } from '@shared/calls'
import { REVISION_HEADER } from '../http/wire'
import type { Toolbox } from '../tools/toolbox'
import { dispatch } from './dispatch'
import type { Exchange } from './exchange'
import { instructionsFor } from './instructions'
import { METHOD_NOT_FOUND } from './errors'
import { headerOf } from './sender'

const FIRST_STATELESS_REVISION = '2026-07-28'

/** Whether a message is of a revision that has no connections. */
export function isStateless(request: IncomingMessage, message: JSONRPCMessage): boolean {
  if ('method' in message && message.params?._meta && PROTOCOL_VERSION_META_KEY in message.params._meta) return true
  return (headerOf(request, REVISION_HEADER) ?? '') >= FIRST_STATELESS_REVISION
}

/** Serves revision 2026-07-28, where each request stands alone and closing its stream cancels it. */
export class StatelessServer {
  readonly #exchanges = new WeakMap<Request, Exchange>()
  readonly #handler: McpHttpHandler

  constructor(toolbox: Toolbox, info: Implementation) {
    this.#handler = createMcpHandler(
      ({ requestInfo }) => {
        const exchange = requestInfo && this.#exchanges.get(requestInfo)
        if (!exchange) throw new Error('The SDK asked for a server for a request that is not ours.')
        const server = new Server(info, { capabilities: { tools: {} }, instructions: instructionsFor(exchange.sender) })
        server.fallbackRequestHandler = () => dispatch(toolbox, exchange)
        return server
      },
      { legacy: 'reject' },
    )
  }

  async serve(exchange: Exchange, response: ServerResponse): Promise<void> {
    const { id, method } = exchange.request
    if (method === 'subscriptions/listen') {
      const error = { code: METHOD_NOT_FOUND, message: 'This server has nothing to subscribe to.' }
      exchange.answer(JSON.stringify({ jsonrpc: '2.0', id, error }), false, 404)
      return
    }
    const cancel = (): void => exchange.cancel('Its client closed the stream.')
    if (response.req.socket.destroyed) return cancel()
    response.once('close', cancel)
    const headers = new Headers({ 'content-type': 'application/json' })
    for (const name of [REVISION_HEADER, 'mcp-method', 'mcp-name']) {
      const value = headerOf(response.req, name)
      if (value !== undefined) headers.set(name, value)
    }
    const request = new Request('http://localhost/mcp', { method: 'POST', headers })
    this.#exchanges.set(request, exchange)
    // Progress goes straight to the exchange, so the SDK's response is always one JSON message.
    const answered = await this.#handler.fetch(request, { parsedBody: exchange.request })
    const json = await answered.text()
    const message: unknown = JSON.parse(json)
    const { result, error } = isJsonObject(message) ? message : {}
    // The SDK cannot know which methods `dispatch` lacks, and would answer for them with 200.
    const isUnknown = isJsonObject(error) && error.code === METHOD_NOT_FOUND
    exchange.answer(json, result !== undefined, isUnknown ? 404 : answered.status)
  }
}
