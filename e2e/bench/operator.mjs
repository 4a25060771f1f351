import { once } from 'node:events'
import { WebSocket } from 'ws'

/** The operator API, as the window reaches it. One request at a time. */
export class Operator {
  #socket
  #lastId = 0

  /** `uiUrl` holds a code that works once. */
  async connect(uiUrl) {
    const link = new URL(uiUrl)
    const body = JSON.stringify({ code: new URLSearchParams(link.hash.slice(1)).get('code') })
    const exchange = { method: 'POST', headers: { 'content-type': 'application/json' }, body }
    const { token } = await (await fetch(new URL('/operator/token', link), exchange)).json()
    this.#socket = new WebSocket(`ws://${link.host}/operator`, ['swarmdeck', token])
    await once(this.#socket, 'open')
    return this
  }

  /** Rejects with an error that has the host's `code`. */
  async request(method, input = {}) {
    this.#socket.send(JSON.stringify({ type: 'request', id: ++this.#lastId, method, input }))
    const { data, error } = JSON.parse((await once(this.#socket, 'message'))[0])
    if (error) throw Object.assign(new Error(`${method}: ${error.message}`), { code: error.code })
    return data
  }

  close() {
    this.#socket.terminate()
  }
}
