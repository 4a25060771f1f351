import { z } from 'zod'
import { errorSchema, Failure } from '../failure'
import type { OpenLink } from './frames'

export const SOCKET_PATH = '/operator'
export const TOKEN_PATH = '/operator/token'
/** A browser cannot set headers on a WebSocket, so the token travels as a second subprotocol. */
export const SOCKET_PROTOCOL = 'swarmdeck'
/** `ui_url` ends in `#code=...`. */
export const CODE_PARAMETER = 'code'

/** What a browser's WebSocket and that of `ws` have in common. */
export interface SocketLike {
  send(text: string): void
  close(): void
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void
}

/** Trades the one-use code of a `ui_url` for an operator token. `origin` is `http://HOST:PORT`. */
export async function exchangeCode(origin: string, code: string): Promise<string> {
  const response = await fetch(new URL(TOKEN_PATH, origin), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ code }),
  })
  const body: unknown = await response.json()
  if (!response.ok) throw Failure.from(z.object({ error: errorSchema }).parse(body).error)
  return z.object({ token: z.string() }).parse(body).token
}

/** Resolves once the host has accepted the token. Use the result at once, and once. */
export function openWebSocket(
  origin: string,
  token: string,
  connect: (url: string, protocols: string[]) => SocketLike,
): Promise<OpenLink> {
  const socket = connect(`${origin.replace(/^http/, 'ws')}${SOCKET_PATH}`, [SOCKET_PROTOCOL, token])
  const open: OpenLink = (listener) => {
    socket.addEventListener('message', (event) => listener.frame(JSON.parse(String(event.data))))
    socket.addEventListener('close', () => listener.closed())
    return { send: (frame) => socket.send(JSON.stringify(frame)), close: () => socket.close() }
  }
  return new Promise((resolve, reject) => {
    socket.addEventListener('open', () => resolve(open))
    socket.addEventListener('error', () =>
      reject(new Failure('host_unreachable', `The host at ${origin} does not answer, or did not accept this token.`)),
    )
  })
}
