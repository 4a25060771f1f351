import type { IncomingMessage } from 'node:http'

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]']
const DEFAULT_PORT = 80

/** False for a request from another site's page, and for one that reached us under a name that is not ours. */
export function isOwnOrigin({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const port = socket.localPort === DEFAULT_PORT ? '' : `:${socket.localPort}`
  const isOwn = (value: string, scheme: string): boolean =>
    LOOPBACK_NAMES.some((name) => value.toLowerCase() === scheme + name + port)
  return host !== undefined && isOwn(host, '') && (origin === undefined || isOwn(origin, 'http://'))
}
