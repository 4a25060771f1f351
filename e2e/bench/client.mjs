import { Wire } from './wire.mjs'

/** The least that speaks MCP over HTTP. The SDK's client would take more of the two cores than the host does. */
export class Client {
  #headers
  #wire
  #lastId = 0

  constructor(url, { name, token }) {
    this.name = name
    this.#wire = new Wire(new URL(url))
    this.#headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    }
  }

  async connect() {
    const clientInfo = { name: 'bench', version: '1' }
    const { protocolVersion } = await this.#ask('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo,
    })
    this.#headers['mcp-protocol-version'] = protocolVersion
    await this.#post({ jsonrpc: '2.0', method: 'notifications/initialized' })
    return this
  }

  /** Resolves to the result's `structuredContent`, with `isError`. */
  async call(name, args = {}) {
    const { structuredContent, isError = false } = await this.#ask('tools/call', { name, arguments: args })
    return { ...structuredContent, isError }
  }

  close() {
    this.#wire.close()
  }

  async #ask(method, params) {
    const text = await this.#post({ jsonrpc: '2.0', id: ++this.#lastId, method, params })
    const json = text.startsWith('{') ? text : text.slice(text.lastIndexOf('data: {') + 'data: '.length)
    const { result, error } = JSON.parse(json)
    if (error) throw new Error(`${method}: ${error.message}`)
    return result
  }

  async #post(message) {
    const { headers, body } = await this.#wire.post(this.#headers, JSON.stringify(message))
    const connection = /^mcp-session-id: (.*)/im.exec(headers)?.[1]
    if (connection) this.#headers['mcp-session-id'] = connection
    return body
  }
}
