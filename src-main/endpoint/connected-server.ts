import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { Implementation, JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js'
import type { Toolbox } from '../tools/toolbox'
import { dispatch } from './dispatch'
import type { Exchange } from './exchange'
import { instructionsFor } from './instructions'

/**
 * Serves the revisions that have connections. We ask clients nothing, so one SDK server does for all of them: each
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

  constructor(toolbox: Toolbox, info: Implementation) {
    const server = new Server(info, { capabilities: { tools: {} } })
    server.fallbackRequestHandler = ({ id }) => {
      const exchange = this.#exchanges.get(id)
      return exchange ? dispatch(toolbox, exchange) : Promise.resolve({})
    }
    void server.connect(this.#transport)
  }

  serve(exchange: Exchange): void {
    const id = ++this.#lastId
    this.#exchanges.set(id, exchange)
    this.#transport.onmessage?.({ ...exchange.request, id })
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
