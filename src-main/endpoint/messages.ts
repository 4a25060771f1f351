import { type JSONRPCMessage, JSONRPCMessageSchema, type JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js'
import { isJsonObject } from '@shared/calls'
import { messageOf } from '@shared/failure'
import { nestsDeeperThan } from '../tools/arguments'
import { INVALID_REQUEST, PARSE_ERROR, Refusal } from './refusal'

// Only revision 2025-03-26 has batches.
const MAX_BATCH = 100
// Arguments have a lower limit, which a tool's result explains. This one keeps the stack safe for whatever reads on.
const MAX_MESSAGE_NESTING = 1000

/** One JSON-RPC message, and its text for the journal. */
export interface Received {
  message: JSONRPCMessage
  text: string
}

export interface Post {
  received: Received[]
  isBatch: boolean
}

export function parsePost(body: string): Post {
  let value: unknown
  try {
    value = JSON.parse(body)
  } catch (error) {
    throw new Refusal(400, `The body is not JSON: ${messageOf(error)}`, PARSE_ERROR)
  }
  if (nestsDeeperThan(value, MAX_MESSAGE_NESTING)) {
    throw new Refusal(400, `The body nests deeper than ${MAX_MESSAGE_NESTING} levels.`, INVALID_REQUEST)
  }
  if (!Array.isArray(value)) return { received: [{ message: parseMessage(value), text: body }], isBatch: false }
  if (value.length === 0 || value.length > MAX_BATCH) {
    throw new Refusal(400, `A batch holds 1 to ${MAX_BATCH} messages.`, INVALID_REQUEST)
  }
  return { received: value.map((one) => ({ message: parseMessage(one), text: JSON.stringify(one) })), isBatch: true }
}

function parseMessage(value: unknown): JSONRPCMessage {
  const message = JSONRPCMessageSchema.safeParse(value).data
  if (message) return message
  throw new Refusal(400, 'The body is not a JSON-RPC 2.0 message.', INVALID_REQUEST)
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
