import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { Implementation, JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js'
import { messageOf } from '@shared/failure'
import type { Toolbox } from '../tools/toolbox'
import { dispatch } from './dispatch'
import type { Exchange } from './exchange'
import { instructionsFor } from './instructions'
import { INTERNAL_ERROR, RpcError } from './errors'

// Every other request is ours. The SDK would only check it again, at the cost of a whole quick call.
const SDK_METHODS = ['initialize', 'ping']

/**
 * Serves the revisions that have connections. We ask clients nothing, so one SDK server does for all of them: a
 * request passes through it under an id of ours, and its answer goes back under the client's.
 */
export class ConnectedServer {
  readonly #exchanges = new Map<RequestId, Exchange>()
  readonly #transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: (message) => Promise.resolve(this.#send(message)),
  }
  #lastId = 0

  constructor(
    private readonly toolbox: Toolbox,
    info: Implementation,
  ) {
    void new Server(info, { capabilities: { tools: {} } }).connect(this.#transport)
  }

  serve(exchange: Exchange): void {
    if (!SDK_METHODS.includes(exchange.request.method)) return void this.#answer(exchange)
    const id = ++this.#lastId
    this.#exchanges.set(id, exchange)
    this.#transport.onmessage?.({ ...exchange.request, id })
  }

  async #answer(exchange: Exchange): Promise<void> {
    const { id } = exchange.request
    try {
      exchange.answer(JSON.stringify({ jsonrpc: '2.0', id, result: await dispatch(this.toolbox, exchange) }), true)
    } catch (thrown) {
      const { code, message, data } =
        thrown instanceof RpcError ? thrown : new RpcError(INTERNAL_ERROR, messageOf(thrown))
      exchange.answer(JSON.stringify({ jsonrpc: '2.0', id, error: { code, message, data } }), false)
    }
  }

  #send(message: JSONRPCMessage): void {
    if ('method' in message || message.id === undefined) return
    const exchange = this.#exchanges.get(message.id)
    if (!exchange) return
    this.#exchanges.delete(message.id)
    const { request, sender } = exchange
    if ('result' in message && request.method === 'initialize') message.result.instructions = instructionsFor(sender)
    exchange.answer(JSON.stringify({ ...message, id: request.id }), 'result' in message)
  }
}
