import http from 'node:http'

/** The least that speaks MCP over HTTP. The SDK's client would take more of the two cores than the host does. */
export class Client {
  #sockets = new http.Agent({ keepAlive: true, maxSockets: 1 })
  #headers
  #url
  #lastId = 0

  constructor(url, { name, token }) {
    this.name = name
    this.#url = new URL(url)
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
    this.#sockets.destroy()
  }

  async #ask(method, params) {
    const text = await this.#post({ jsonrpc: '2.0', id: ++this.#lastId, method, params })
    const json = text.startsWith('{') ? text : text.slice(text.lastIndexOf('data: {') + 'data: '.length)
    const { result, error } = JSON.parse(json)
    if (error) throw new Error(`${method}: ${error.message}`)
    return result
  }

  #post(message) {
    return new Promise((resolve, reject) => {
      const request = http.request(
        this.#url,
        { method: 'POST', headers: this.#headers, agent: this.#sockets },
        (response) => {
          const connection = response.headers['mcp-session-id']
          if (connection) this.#headers['mcp-session-id'] = connection
          let text = ''
          response.setEncoding('utf8').on('data', (chunk) => (text += chunk))
          response.on('end', () => resolve(text)).on('error', reject)
        },
      )
      // The server may close an idle socket just as it is used again.
      request.on('error', (error) => (request.reusedSocket ? resolve(this.#post(message)) : reject(error)))
      request.end(JSON.stringify(message))
    })
  }
}
