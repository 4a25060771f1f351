import type { OutgoingHttpHeaders, ServerResponse } from 'node:http'

// An answer is small, so a client that has not taken it by then is not reading.
const UNREAD_MS = 30_000
// Progress that a client does not read is dropped rather than piled up.
const MAX_UNREAD_BYTES = 64 << 10

/** The response to one POST: plain JSON if its one answer is ready at once, and otherwise a stream of events. */
export class Reply {
  readonly #mayStream: boolean
  readonly #onSent: (() => void)[] = []
  readonly #unsent: string[] = []
  #awaited: number

  constructor(
    private readonly response: ServerResponse,
    requests: number,
    private readonly isBatch: boolean,
    private readonly headers: OutgoingHttpHeaders = {},
  ) {
    this.#mayStream = /text\/event-stream|\*\/\*/.test(response.req.headers.accept ?? '*/*')
    this.#awaited = requests
  }

  /** Sends the headers, so that the client knows that it was heard. */
  beginStream(): void {
    if (!this.#mayStream || this.response.headersSent) return
    const headers = { ...this.headers, 'content-type': 'text/event-stream', 'cache-control': 'no-cache' }
    this.response.writeHead(200, headers).flushHeaders()
    for (const json of this.#unsent.splice(0)) this.response.write(event(json))
  }

  /** Whether the notification was sent. */
  notify(json: string): boolean {
    const response = this.response
    if (!this.#mayStream || this.#awaited === 0 || response.destroyed) return false
    if (response.writableLength > MAX_UNREAD_BYTES) return false
    this.beginStream()
    response.write(event(json))
    return true
  }

  /** `sent` is called once the whole response has left, and never if the client has. */
  answer(json: string, sent?: () => void, status = 200): void {
    if (sent) this.#onSent.push(sent)
    if (this.response.headersSent) this.response.write(event(json))
    else this.#unsent.push(json)
    if (--this.#awaited === 0) this.#end(status)
  }

  /** Leaves a cancelled request out of the reply. */
  leaveOut(): void {
    this.beginStream()
    if (--this.#awaited === 0) this.#end(this.#unsent.length > 0 ? 200 : 202)
  }

  #end(status: number): void {
    const response = this.response
    const { socket } = response.req
    if (response.destroyed || socket.destroyed) return
    // Node also says `finish` when a socket is destroyed with the answer still in its queue.
    response.prependOnceListener('finish', () => {
      if (!socket.destroyed) for (const sent of this.#onSent) sent()
    })
    if (response.headersSent) response.end()
    else {
      const body = this.isBatch && status === 200 ? `[${this.#unsent.join(',')}]` : (this.#unsent[0] ?? '')
      const headers = {
        'content-type': 'application/json',
        'content-length': Buffer.byteLength(body),
        ...this.headers,
      }
      response.writeHead(status, headers).end(body)
    }
    if (response.writableLength === 0) return
    const unread = setTimeout(() => response.destroy(), UNREAD_MS).unref()
    response.once('close', () => clearTimeout(unread))
  }
}

function event(json: string): string {
  return `event: message\ndata: ${json}\n\n`
}
