import type { IncomingMessage } from 'node:http'
import type { Readable, Writable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { Failure, messageOf } from '@shared/failure'
import { z } from 'zod'
import { MAX_BODY_BYTES } from '../../../entry/http/wire'
import { linesOf } from './lines'
import { type Outgoing, readOutgoing, type RequestId } from './outgoing'
import type { Upstream } from './upstream'

// After the end of its input, calls get this long to answer, so that messages can be piped in.
const LAST_ANSWERS_MS = 1500
const lastAnswers = (): Promise<unknown> => sleep(LAST_ANSWERS_MS, undefined, { ref: false })
const SERVER_ERROR = -32000
const HOST_DIED =
  'The host went away during this call, which may or may not have done its work. Sending a land again is safe.'

const refusalSchema = z.object({ error: z.looseObject({ code: z.number(), message: z.string() }) })

interface Flight {
  message: Outgoing
  abort: AbortController
  /** Resolves when the host has begun to answer, or cannot. */
  heard: Promise<unknown>
  cancelled: boolean
}

/** Carries MCP between a client's stdio and the host. */
export class Relay {
  readonly #flights = new Map<Flight, Promise<void>>()

  constructor(
    private readonly upstream: Upstream,
    private readonly output: Writable,
  ) {}

  /** Resolves after the end of `input`. */
  async run(input: Readable, grace = lastAnswers): Promise<void> {
    for await (const line of linesOf(input, MAX_BODY_BYTES)) {
      if (line === undefined) this.#fail(undefined, `A message may hold at most ${MAX_BODY_BYTES >> 20} MiB.`)
      else await this.#take(readOutgoing(line))
    }
    await Promise.all([...this.#flights.keys()].map(({ heard }) => heard))
    await Promise.race([Promise.all(this.#flights.values()), grace()])
  }

  /** Cancels what is still running. */
  async close(): Promise<void> {
    for (const flight of this.#flights.keys()) {
      flight.cancelled = true
      flight.abort.abort()
    }
    await this.upstream.end()
  }

  async #take(message: Outgoing): Promise<void> {
    if (message.cancels !== undefined) return this.#cancel(message)
    const { heard } = this.#send(message)
    // What follows needs the connection that this opens.
    if (message.method === 'initialize') await heard
  }

  #cancel(cancel: Outgoing): void {
    const flight = [...this.#flights.keys()].find(({ message }) => message.id === cancel.cancels)
    if (!flight) return
    flight.cancelled = true
    if (flight.message.statelessHeaders) flight.abort.abort()
    // It travels on a socket of its own, and must not overtake its request.
    else void flight.heard.then(() => this.#send(cancel))
  }

  #send(message: Outgoing): Flight {
    const abort = new AbortController()
    const response = this.upstream.post(message, abort.signal)
    const flight = { message, abort, heard: response.catch(() => {}), cancelled: false }
    const passed = response
      .then((answer) => this.#pass(answer, message))
      .catch((error: unknown) => {
        if (flight.cancelled || message.id === undefined) return
        this.#fail(message.id, error instanceof Failure ? error.message : `${HOST_DIED} (${messageOf(error)})`)
      })
      .finally(() => this.#flights.delete(flight))
    this.#flights.set(flight, passed)
    return flight
  }

  async #pass(response: IncomingMessage, message: Outgoing): Promise<void> {
    if (response.headers['content-type']?.startsWith('text/event-stream')) {
      for await (const line of linesOf(response, MAX_BODY_BYTES)) {
        if (line?.startsWith('data: ')) this.#write(line.slice('data: '.length))
      }
      return
    }
    const body = await text(response)
    if (response.statusCode === 200) this.#write(body)
    // A refusal of the whole HTTP request names no id, and the client needs one. A notification gets no answer.
    else if (response.statusCode !== 202 && (message.id !== undefined || message.method === undefined)) {
      const { error } = refusalSchema.parse(JSON.parse(body))
      this.#write(JSON.stringify({ jsonrpc: '2.0', id: message.id ?? null, error }))
    }
  }

  #fail(id: RequestId | undefined, message: string): void {
    this.#write(JSON.stringify({ jsonrpc: '2.0', id: id ?? null, error: { code: SERVER_ERROR, message } }))
  }

  #write(json: string): void {
    this.output.write(`${json}\n`)
  }
}
