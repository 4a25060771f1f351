import type { IncomingMessage } from 'node:http'
import { getHeapStatistics } from 'node:v8'
import { MAX_BODY_BYTES } from '../http/wire'
import { HttpError } from './errors'

// What bodies that are still arriving may hold in memory.
const MAX_BYTES_PER_AGENT = 4 * MAX_BODY_BYTES
const MAX_BYTES_IN_ALL = 12 * MAX_BODY_BYTES
// What large requests may weigh until their calls end. Their text may take four times that: two copies, in UTF-16.
const MAX_WEIGHT_IN_ALL = Math.min(MAX_BYTES_IN_ALL, getHeapStatistics().heap_size_limit / 8)
// Lighter requests are served however many large ones are at work.
const LARGE_WEIGHT = 128 << 10

function tooMany(): HttpError {
  return new HttpError(429, 'Too many large requests are being served at once. Try again shortly.')
}

function tooLarge(): HttpError {
  return new HttpError(413, `A request may hold at most ${MAX_BODY_BYTES >> 20} MiB.`)
}

/** Reads the bodies of requests, in bounded memory. */
export class Bodies {
  readonly #held = new Map<string, number>()
  #heldInAll = 0
  #weightInAll = 0

  read(request: IncomingMessage, agent: string): Promise<string> {
    if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
      throw new HttpError(415, 'The Content-Type must be application/json.')
    }
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge()
    // A request whose client has gone sends no more events. Reading every whole one alike keeps them in order.
    if (request.complete) return Promise.resolve(String(request.read() ?? ''))
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = []
      let bytes = 0
      const stop = (refusal?: HttpError): void => {
        request.off('data', take).off('end', stop).off('close', brokenOff)
        this.#hold(agent, -bytes)
        if (refusal) reject(refusal)
        else resolve(Buffer.concat(chunks).toString())
      }
      const take = (chunk: Buffer): void => {
        chunks.push(chunk)
        bytes += chunk.length
        const held = this.#hold(agent, chunk.length)
        if (bytes > MAX_BODY_BYTES) stop(tooLarge())
        else if (held > MAX_BYTES_PER_AGENT || this.#heldInAll > MAX_BYTES_IN_ALL) stop(tooMany())
      }
      const brokenOff = (): void => stop(new HttpError(408, 'The request stalled or broke off before its end.'))
      request.on('data', take).on('end', stop).on('close', brokenOff)
    })
  }

  /** Runs `serve` if there is room for a parsed body of this weight, and holds the room until it is done. */
  async withRoomFor(weight: number, serve: () => Promise<void>): Promise<void> {
    if (weight < LARGE_WEIGHT) return serve()
    if (this.#weightInAll > 0 && this.#weightInAll + weight > MAX_WEIGHT_IN_ALL) throw tooMany()
    this.#weightInAll += weight
    try {
      await serve()
    } finally {
      this.#weightInAll -= weight
    }
  }

  #hold(agent: string, bytes: number): number {
    const held = (this.#held.get(agent) ?? 0) + bytes
    this.#heldInAll += bytes
    if (held > 0) this.#held.set(agent, held)
    else this.#held.delete(agent)
    return held
  }
}
