import { once } from 'node:events'
import http from 'node:http'
import type { Duplex } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { deferred } from '../../base/async/waits'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import { servedFile } from '../../base/workspace/state-folder'
import { noteLocalPort } from './wire'

const LOOPBACK = '127.0.0.1'
// A whole swarm connects at once after a restart.
const BACKLOG = 8192

export const LIMITS = {
  // Each agent may hold a stream for notifications, a call and an idle connection. This allows for over 6,000 agents.
  connections: 20_000,
  headersMs: 15_000,
  bodyMs: 60_000,
  // Longer than clients keep a connection, so that they never send on one that we are closing.
  keepAliveMs: 95_000,
  // No byte in either direction, as with a client that never reads its answer. Every call answers within 50 s.
  silenceMs: 120_000,
  // How long requests give way to connections that keep coming.
  acceptingMs: 500,
}

export interface Routes {
  /** A request that has arrived whole comes here even if its client has gone since. */
  request(request: http.IncomingMessage, response: http.ServerResponse): void | Promise<void>
  upgrade(request: http.IncomingMessage, socket: Duplex, head: Buffer): void
}

/** The host's one port, on loopback. Requests that come before `serve` wait for it. */
export class Port {
  readonly #server: http.Server
  readonly #routes = deferred<Routes>()
  #accepted = 0
  #accepting: Promise<Routes> | undefined

  constructor(
    private readonly log: Log,
    limits = LIMITS,
  ) {
    this.#server = http.createServer({
      headersTimeout: limits.headersMs,
      requestTimeout: limits.bodyMs,
      keepAliveTimeout: limits.keepAliveMs,
      connectionsCheckingInterval: limits.headersMs / 5,
    })
    this.#server.timeout = limits.silenceMs
    this.#server.maxConnections = limits.connections
    this.#server.on('connection', (socket) => {
      noteLocalPort(socket)
      this.#accepted++
      this.#accepting ??= this.#acceptWaiting(limits.acceptingMs)
    })
    this.#server.on('request', (request, response) => {
      const ready = this.#accepting ?? this.#routes.promise
      ready
        .then((routes) => (request.destroyed && !request.complete ? undefined : routes.request(request, response)))
        .catch((error: unknown) => this.#fail(response, error))
    })
    this.#server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy())
      this.#routes.promise
        .then((routes) => routes.upgrade(request, socket, head))
        .catch((error: unknown) => {
          log.error('A WebSocket could not be opened.', error)
          socket.destroy()
        })
    })
  }

  /** Resolves with the port's number. 0 picks a free one. */
  async listen(port: number): Promise<number> {
    try {
      await once(this.#server.listen({ host: LOOPBACK, port, backlog: BACKLOG }), 'listening')
    } catch (error) {
      const why = codeOf(error) === 'EADDRINUSE' ? 'is taken by another program' : `cannot be used: ${messageOf(error)}`
      const hint = 'End that program, or choose another port with "swarmdeck serve --port N"; 0 picks a free one.'
      throw new Failure('port_taken', `Port ${port} ${why}.`, { hint, cause: error })
    }
    this.#server.on('error', (error) => this.log.error('A connection could not be accepted.', error))
    const address = this.#server.address()
    return typeof address === 'object' && address ? address.port : port
  }

  serve(routes: Routes): void {
    this.#routes.resolve(routes)
  }

  /** Takes no new connection. Open connections can still be answered. */
  stopListening(): void {
    this.#server.close()
  }

  close(): void {
    this.stopListening()
    this.#server.closeAllConnections()
  }

  /**
   * Node accepts one connection in each turn of its loop, and under load a turn is long: a newcomer, such as the
   * operator's cancel, would wait seconds behind a flood's connections. Turns are short while requests are held back.
   */
  async #acceptWaiting(limitMs: number): Promise<Routes> {
    await nextTurn()
    const until = performance.now() + limitMs
    let before
    do {
      before = this.#accepted
      await nextTurn()
    } while (this.#accepted > before && performance.now() < until)
    this.#accepting = undefined
    return this.#routes.promise
  }

  #fail(response: http.ServerResponse, cause: unknown): void {
    const error = explain(cause, 'A request', this.log)
    if (response.headersSent) response.destroy()
    else response.writeHead(500, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
  }
}

export function originOf(port: number): string {
  return `http://${LOOPBACK}:${port}`
}

/** Listens on the port that was asked for, or else on the workspace's remembered one, and remembers it. */
export async function takePort(
  port: Port,
  { root, stateDir }: { root: string; stateDir: string },
  asked: number | undefined,
): Promise<{ origin: string; warnings: string[] }> {
  let number: number
  try {
    number = await port.listen(asked ?? servedFile.read(stateDir)?.port ?? 0)
  } catch (error) {
    if (asked !== undefined) throw error
    number = await port.listen(0)
    const warning = `${messageOf(error)} This run uses ${number}, so agents that were given the old address cannot connect.`
    return { origin: originOf(number), warnings: [warning] }
  }
  servedFile.write(stateDir, { root, port: number })
  return { origin: originOf(number), warnings: [] }
}
