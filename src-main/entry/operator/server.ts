import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { json } from 'node:stream/consumers'
import { SOCKET_PATH, SOCKET_PROTOCOL, TOKEN_PATH } from '@shared/api/web-socket'
import { parseBoundedJson } from '@shared/bounded-json'
import { type RawData, type WebSocket, WebSocketServer } from 'ws'
import { z } from 'zod'
import { isOwnOrigin } from '../http/wire'
import type { OperatorAccess } from './access'
import type { OperatorLinks } from './links'
import { servePage } from './pages'

const MAX_CODE_BODY_BYTES = 1024
// Room for a replay with the largest arguments that the endpoint takes.
const MAX_FRAME_BYTES = 40 << 20
// Feeds hold back while a client is congested. A client past the larger limit has stopped reading, and is dropped.
const CONGESTED_BYTES = 1 << 20
const MAX_UNSENT_BYTES = 128 << 20
const CLOSE_PATIENCE_MS = 1000

function pathOf(request: IncomingMessage): string {
  return request.url?.split('?')[0] ?? ''
}

function answer(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' })
  response.end(JSON.stringify(body))
}

function frameOf(data: RawData): unknown {
  try {
    return Buffer.isBuffer(data) ? parseBoundedJson(data.toString()) : undefined
  } catch {
    return undefined
  }
}

/** The operator's side of the host's port: the workbench's files, the exchange of codes, and the WebSocket. */
export class OperatorServer {
  readonly #sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_FRAME_BYTES,
    handleProtocols: () => SOCKET_PROTOCOL,
  })

  constructor(
    private readonly links: OperatorLinks,
    private readonly access: OperatorAccess,
    private readonly pagesDir: string,
  ) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isOwnOrigin(request)) {
      const message = `This host answers only as http://127.0.0.1:${request.socket.localPort}.`
      answer(response, 403, { error: { code: 'forbidden', message } })
    } else if (pathOf(request) === TOKEN_PATH && request.method === 'POST') await this.#exchange(request, response)
    else await servePage(this.pagesDir, pathOf(request), request, response)
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const refusal = this.#refusalOf(request)
    if (!refusal) return this.#sockets.handleUpgrade(request, socket, head, (accepted) => this.#serve(accepted))
    socket.end(`HTTP/1.1 ${refusal} ${STATUS_CODES[refusal]}\r\nConnection: close\r\n\r\n`, () => socket.destroy())
  }

  #refusalOf(request: IncomingMessage): number | undefined {
    if (!isOwnOrigin(request)) return 403
    if (pathOf(request) !== SOCKET_PATH) return 404
    const [protocol, token] = request.headers['sec-websocket-protocol']?.split(',') ?? []
    return protocol === SOCKET_PROTOCOL && token && this.access.admits(token.trim()) ? undefined : 401
  }

  async #exchange(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const fits = Number(request.headers['content-length']) <= MAX_CODE_BODY_BYTES
    const body = z.object({ code: z.string() }).safeParse(fits ? await json(request).catch(() => undefined) : undefined)
    const token = body.success ? this.access.exchange(body.data.code) : undefined
    if (token) return answer(response, 200, { token })
    answer(response, 401, {
      error: { code: 'code_used', message: 'This address has been used already, or has expired.' },
    })
  }

  #serve(socket: WebSocket): void {
    const link = this.links.open({
      frame: (frame) =>
        socket.bufferedAmount > MAX_UNSENT_BYTES ? socket.terminate() : socket.send(JSON.stringify(frame)),
      congested: () => socket.bufferedAmount > CONGESTED_BYTES,
      closed: () => {
        socket.close()
        setTimeout(() => socket.terminate(), CLOSE_PATIENCE_MS).unref()
      },
    })
    socket.on('message', (data) => link.send(frameOf(data)))
    socket.on('error', () => socket.terminate())
    socket.on('close', () => link.close())
  }
}
