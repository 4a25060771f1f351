import type { ServerResponse } from 'node:http'
import type { Refusal, Reply, Usage } from './steps'

export type Json = ReturnType<typeof JSON.parse>

/** A request, in the same words for every API. */
export interface Prompt {
  system: string
  /** A tool's result is a message that is not `fromModel`. */
  messages: { fromModel: boolean; text: string }[]
  /** `bytes` is the size of the tool's definition in the request. */
  tools: { name: string; bytes: number }[]
}

/** One maker's API, and the names that its agent program gives to its tools. */
export interface Api {
  /** Matches the paths that it serves. */
  route: RegExp
  read(body: Json): Prompt
  /** A path in `reply` is absolute. */
  answer(response: ServerResponse, reply: Reply, usage: Usage, body: Json): void
  /** Whether a request is beside the conversation, such as for its title. Default: if it offers no tools. */
  isAside?(body: Json): boolean
  answerAside(response: ServerResponse, body: Json): void
  refuse(response: ServerResponse, refusal: Refusal): void
}

export const NO_USAGE: Usage = { input: 0, output: 0, cached: 0 }
export const ASIDE: Reply = { kind: 'say', text: 'A scripted conversation' }

export function listed(name: string, definition: unknown) {
  return { name, bytes: Buffer.byteLength(JSON.stringify(definition)) }
}

export function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

/** Sends a whole stream of server-sent events. An event with a `type` is named after it. */
export function sendEvents(response: ServerResponse, events: Json[], ending = '') {
  const frames = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  )
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join('') + ending)
}

/** The text of a string, or of a list of parts, which may have `content` in turn. */
export function textOf(content: Json): string {
  if (!Array.isArray(content)) return content ?? ''
  return content.map((part) => textOf(part.text ?? part.content ?? JSON.stringify(part))).join('\n')
}

export function newId(prefix: string) {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`
}
