import { type JSONRPCMessage, JSONRPCMessageSchema, type JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js'
import { countJsonValues, MESSAGE_LIMITS } from '@shared/bounded-json'
import { isJsonObject } from '@shared/calls'
import { codeOf, messageOf } from '@shared/failure'
import { INVALID_REQUEST, PARSE_ERROR, HttpError } from './errors'

// Only revision 2025-03-26 has batches.
const MAX_BATCH = 100
// Roughly what a parsed value takes, with the copy that a tool is given.
const BYTES_PER_VALUE = 100

/** One JSON-RPC message, and its text for the journal. */
export interface Received {
  message: JSONRPCMessage
  text: string
}

export interface Post {
  received: Received[]
  isBatch: boolean
}

/** Roughly the memory that a body will take once it is parsed. Refuses a body that holds too much. */
export function weigh(body: string): number {
  try {
    return body.length + countJsonValues(body, MESSAGE_LIMITS) * BYTES_PER_VALUE
  } catch (error) {
    const status = codeOf(error) === 'too_large' ? 413 : 400
    throw new HttpError(status, `The body is past a limit. ${messageOf(error)}`, INVALID_REQUEST)
  }
}

export function parsePost(body: string): Post {
  let value: unknown
  try {
    value = JSON.parse(body)
  } catch (error) {
    throw new HttpError(400, `The body is not JSON: ${messageOf(error)}`, PARSE_ERROR)
  }
  if (!Array.isArray(value)) return { received: [{ message: parseMessage(value), text: body }], isBatch: false }
  if (value.length === 0 || value.length > MAX_BATCH) {
    throw new HttpError(400, `A batch holds 1 to ${MAX_BATCH} messages.`, INVALID_REQUEST)
  }
  return { received: value.map((one) => ({ message: parseMessage(one), text: JSON.stringify(one) })), isBatch: true }
}

function parseMessage(value: unknown): JSONRPCMessage {
  const message = JSONRPCMessageSchema.safeParse(value).data
  if (message) return message
  throw new HttpError(400, 'The body is not a JSON-RPC 2.0 message.', INVALID_REQUEST)
}

export function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return 'method' in message && 'id' in message
}

export function methodOf(message: JSONRPCMessage): string | undefined {
  return 'method' in message ? message.method : undefined
}

/** The name and version in a `clientInfo`. */
export function clientOf(info: unknown): string | undefined {
  if (!isJsonObject(info) || typeof info.name !== 'string') return undefined
  return `${info.name} ${typeof info.version === 'string' ? info.version : ''}`.trim().slice(0, 100)
}
