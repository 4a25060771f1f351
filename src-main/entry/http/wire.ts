import type { IncomingMessage } from 'node:http'

export const CONNECTION_HEADER = 'mcp-session-id'
export const REVISION_HEADER = 'mcp-protocol-version'
/** The folder that a stdio relay runs in, percent-encoded. */
export const CWD_HEADER = 'swarmdeck-cwd'
/** A stdio relay's own connection, for the revisions of MCP that have none. */
export const RELAY_HEADER = 'swarmdeck-relay'
export const MAX_BODY_BYTES = 32 << 20

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]']
const DEFAULT_PORT = 80

/** False for a request from another site's page, and for one that reached us under a name that is not ours. */
export function isOwnOrigin({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const port = socket.localPort === DEFAULT_PORT ? '' : `:${socket.localPort}`
  const isOwn = (value: string, scheme: string): boolean =>
    LOOPBACK_NAMES.some((name) => value.toLowerCase() === scheme + name + port)
  return host !== undefined && isOwn(host, '') && (origin === undefined || isOwn(origin, 'http://'))
}
