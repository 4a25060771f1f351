import type { IncomingMessage } from 'node:http'
import type { Socket } from 'node:net'

export const CONNECTION_HEADER = 'mcp-session-id'
export const REVISION_HEADER = 'mcp-protocol-version'
/** The folder that a stdio relay runs in, percent-encoded. */
export const CWD_HEADER = 'swarmdeck-cwd'
/** A stdio relay's own connection, for the revisions of MCP that have none. */
export const RELAY_HEADER = 'swarmdeck-relay'
export const MAX_BODY_BYTES = 32 << 20

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]']
const DEFAULT_PORT = 80
const localPorts = new WeakMap<Socket, number | undefined>()

/** A closed socket no longer knows its port, and a request that came on it may still be served. */
export function noteLocalPort(socket: Socket): void {
  localPorts.set(socket, socket.localPort)
}

/** False for a request from another site's page, and for one that reached us under a name that is not ours. */
export function isOwnOrigin({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const number = socket.localPort ?? localPorts.get(socket)
  const port = number === DEFAULT_PORT ? '' : `:${number}`
  const isOwn = (value: string, scheme: string): boolean =>
    LOOPBACK_NAMES.some((name) => value.toLowerCase() === scheme + name + port)
  return host !== undefined && isOwn(host, '') && (origin === undefined || isOwn(origin, 'http://'))
}
