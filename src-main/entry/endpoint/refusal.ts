export const PARSE_ERROR = -32700
export const INVALID_REQUEST = -32600
export const METHOD_NOT_FOUND = -32601
export const INVALID_PARAMS = -32602
export const INTERNAL_ERROR = -32603
export const SERVER_ERROR = -32000

/** Answers a JSON-RPC request with an error. Both lines of the SDK read `code` and `data` from what is thrown. */
export class RpcError extends Error {
  readonly code: number
  readonly data: unknown

  constructor(code: number, message: string, data?: unknown) {
    super(message)
    this.code = code
    this.data = data
  }
}

/** Answers a whole HTTP request with a status, before any message in it is acted on. */
export class Refusal extends RpcError {
  readonly status: number

  constructor(status: number, message: string, code = SERVER_ERROR) {
    super(code, message)
    this.status = status
  }
}
