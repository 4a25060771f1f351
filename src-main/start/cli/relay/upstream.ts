import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, Failure } from '@shared/failure'
import { CONNECTION_HEADER, CWD_HEADER, RELAY_HEADER } from '../../../entry/http/wire'
import type { Address, AddressBook } from './address'
import type { Outgoing } from './outgoing'

// As Node's global agent, but that one follows HTTP_PROXY if NODE_USE_ENV_PROXY is set.
const DIRECT = new http.Agent({ keepAlive: true, timeout: 5000 })

// A host that the operator is restarting gets this long to come back before the relay starts one.
const RESTART_MS = 2000
const GIVE_UP_MS = 30_000
const RETRY_MS = 200
const HOST_AWAY = ['host_unreachable', 'host_lost']

export interface UpstreamOptions {
  toolsets?: readonly string[]
  lenient: boolean
  cwd: string
}

/** The relay's way to the host's endpoint. Only a message that no host has acted on is ever sent again. */
export class Upstream {
  #connection: string | undefined
  #lastUsed: Address | undefined
  /** Some clients start a relay only to ask for its revisions, and then another to work with. */
  #isProbe = true

  constructor(
    private readonly addresses: AddressBook,
    private readonly options: UpstreamOptions,
  ) {}

  async post(message: Outgoing, signal: AbortSignal): Promise<IncomingMessage> {
    this.#isProbe &&= message.method === 'server/discover'
    const response = await this.#postWhenUp(message, signal)
    if (response.statusCode !== 401 || !this.#lastUsed) return response
    // Another workspace's host may have taken the port, or newer relays may have pushed our token out.
    response.resume()
    this.addresses.doubt(this.#lastUsed)
    return this.#postWhenUp(message, signal)
  }

  /** Ends the connection, which cancels the calls that still wait on it. It starts no host for that. */
  async end(): Promise<void> {
    if (!this.#isProbe) await this.#endConnection()
    // A host that is not told notices a moment later that this process has gone.
    await this.addresses.leave?.(!this.#isProbe).catch(() => {})
  }

  async #endConnection(): Promise<void> {
    if (!this.#lastUsed || this.#connection === undefined) return
    const ending = this.#request(
      this.#lastUsed,
      'DELETE',
      this.#connectionHeaders(),
      '',
      AbortSignal.timeout(RESTART_MS),
    )
    await ending.then(
      (response) => response.resume(),
      () => {},
    )
  }

  async #postWhenUp(message: Outgoing, signal: AbortSignal): Promise<IncomingMessage> {
    const began = performance.now()
    for (;;) {
      let address: Address | undefined
      try {
        address = this.#lastUsed = await this.addresses.current(message.client)
        this.#connection = address.connection ?? this.#connection
        const headers = message.statelessHeaders ?? this.#connectionHeaders()
        const response = await this.#request(address, 'POST', headers, message.line, signal)
        const opened = response.headers[CONNECTION_HEADER]
        if (typeof opened === 'string') this.#connection = address.connection ?? opened
        return response
      } catch (error) {
        // A notification is about a host that has gone, and no reason to start another.
        if (!HOST_AWAY.includes(codeOf(error) ?? '') || (message.method && message.id === undefined)) throw error
        const waited = performance.now() - began
        if (waited > GIVE_UP_MS) throw error
        if (address && waited > RESTART_MS) this.addresses.doubt(address)
        await sleep(RETRY_MS, undefined, { signal })
      }
    }
  }

  #connectionHeaders(): OutgoingHttpHeaders {
    return this.#connection === undefined ? {} : { [CONNECTION_HEADER]: this.#connection }
  }

  #request(
    to: Address,
    method: string,
    own: OutgoingHttpHeaders,
    body: string,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const { toolsets, lenient, cwd } = this.options
    const url = new URL(to.url)
    if (toolsets) url.searchParams.set('toolsets', toolsets.join(','))
    if (lenient) url.searchParams.set('lenient', '1')
    const headers = {
      ...own,
      ...(to.connection !== undefined && { [RELAY_HEADER]: to.connection }),
      authorization: `Bearer ${to.token}`,
      expect: '100-continue',
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body),
      accept: 'application/json, text/event-stream',
      [CWD_HEADER]: encodeURIComponent(cwd),
    }
    // The body waits for "100 Continue", which shows whether the host had already gone or died during the call.
    return new Promise((resolve, reject) => {
      const request = http.request(url, { method, headers, signal, agent: DIRECT }, resolve)
      request.once('continue', () => request.end(body))
      request.on('error', (cause) => {
        const unsent = !request.writableEnded && !signal.aborted
        reject(
          unsent ? new Failure('host_unreachable', `The host cannot be reached: ${cause.message}`, { cause }) : cause,
        )
      })
    })
  }
}
