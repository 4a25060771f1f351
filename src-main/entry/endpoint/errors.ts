import type { OutgoingHttpHeaders, ServerResponse } from 'node:http'
import type { Journal } from '../../base/calls/journal'

export const PARSE_ERROR = -32700
export const INVALID_REQUEST = -32600
export const METHOD_NOT_FOUND = -32601
export const INVALID_PARAMS = -32602
export const INTERNAL_ERROR = -32603
export const SERVER_ERROR = -32000

/** Answers a JSON-RPC request with an error. Both lines of the SDK read `code` and `data` from what is thrown. */
export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message)
  }
}

/** Answers a whole HTTP request with a status, before any message in it is acted on. */
export class HttpError extends RpcError {
  constructor(
    readonly status: number,
    message: string,
    code = SERVER_ERROR,
  ) {
    super(code, message)
  }
}

const HEADERS: Record<number, OutgoingHttpHeaders> = {
  401: { 'www-authenticate': 'Bearer realm="swarmdeck"' },
  405: { allow: 'POST, DELETE' },
  429: { 'retry-after': '2' },
}

/** What had been learnt of a request by the time that it was refused. */
export interface Refused {
  agent?: string
  body?: string
}

/** Answers with the refusal's status, and journals both the request and the reason. */
export function refuse(response: ServerResponse, refusal: HttpError, { agent, body }: Refused, journal: Journal): void {
  const { status, code, message } = refusal
  const { method = '', url = '' } = response.req
  const json = JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message } })
  // Every client asks once for a stream of its own. Declining that is no refusal worth the operator's eye.
  if (!(status === 405 && method === 'GET')) {
    const frame = { agent, method: `HTTP ${method}`, refused: status }
    journal.record({ ...frame, direction: 'in', text: body || JSON.stringify({ method, path: url.split('?')[0] }) })
    journal.record({ ...frame, direction: 'out', text: json })
  }
  if (response.headersSent) response.destroy()
  else response.writeHead(status, { 'content-type': 'application/json', ...HEADERS[status] }).end(json)
  // A client that is still sending would lose the answer if we hung up now.
  response.req.resume()
}
