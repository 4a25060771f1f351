import type { OutgoingHttpHeaders } from 'node:http'
import { z } from 'zod'
import { parseBoundedJson } from '@shared/bounded-json'
import { Failure } from '@shared/failure'
import { REVISION_HEADER } from '../../../entry/http/wire'

const id = z.union([z.string(), z.number()])
const client = z.object({ name: z.string() }).optional().catch(undefined)
const text = z.string().optional().catch(undefined)

/** The little that the relay reads of a message. Judging the rest is the host's job. */
const outgoingSchema = z.object({
  id: id.optional().catch(undefined),
  method: text,
  params: z
    .object({
      name: text,
      requestId: id.optional().catch(undefined),
      clientInfo: client,
      _meta: z
        .object({ 'io.modelcontextprotocol/protocolVersion': text, 'io.modelcontextprotocol/clientInfo': client })
        .optional(),
    })
    .optional()
    .catch(undefined),
})

const ID_BEFORE_PARAMS = /^\{[^{[]*"id"\s*:\s*(?:"([^"\\]*)"|(-?\d+))/
const ID_AFTER_PARAMS = /"id"\s*:\s*(?:"([^"\\]*)"|(-?\d+))[^}\]]*\}$/
const ID_REACH = 1000

export type RequestId = z.infer<typeof id>

/** A line from the client. */
export interface Outgoing {
  line: string
  /** Only a request has an id. */
  id?: RequestId
  method?: string
  /** The request that it cancels. */
  cancels?: RequestId
  /** The program that it says it is from. */
  client?: string
  /** Only a message of a revision with no connections has these. */
  statelessHeaders?: OutgoingHttpHeaders
}

export function readOutgoing(line: string): Outgoing {
  let value: unknown
  try {
    value = parseBoundedJson(line)
  } catch (error) {
    return { line, id: error instanceof Failure ? idOfUnparsed(line) : undefined }
  }
  const { id, method, params } = outgoingSchema.safeParse(value).data ?? {}
  if (method === undefined) return { line }
  const revision = params?._meta?.['io.modelcontextprotocol/protocolVersion']
  return {
    line,
    id,
    method,
    cancels: method === 'notifications/cancelled' ? params?.requestId : undefined,
    client: (params?.clientInfo ?? params?._meta?.['io.modelcontextprotocol/clientInfo'])?.name,
    statelessHeaders: revision === undefined ? undefined : headersOf(revision, method, params?.name),
  }
}

/** The host will refuse a message that is past its limits, and the client needs that answer under its own id. */
function idOfUnparsed(line: string): RequestId | undefined {
  const [, word, digits] =
    ID_BEFORE_PARAMS.exec(line.slice(0, ID_REACH)) ?? ID_AFTER_PARAMS.exec(line.slice(-ID_REACH)) ?? []
  return digits === undefined ? word : Number(digits)
}

function headersOf(revision: string, method: string, name: string | undefined): OutgoingHttpHeaders {
  const headers = { [REVISION_HEADER]: headerValue(revision), 'mcp-method': headerValue(method) }
  return name === undefined ? headers : { ...headers, 'mcp-name': headerValue(name) }
}

function headerValue(value: string): string {
  return /^[!-~]+$/.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`
}
