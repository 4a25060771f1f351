import fs from 'node:fs/promises'
import type { IncomingMessage, ServerResponse } from 'node:http'
import path from 'node:path'
import { contentPolicy } from '@shared/content-policy'

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff': 'font/woff',
  '.woff2': 'font/woff2',
}
// The build's own names. Nothing that matches can lead out of its folder.
const BUILT_FILE = /^\/(assets\/)?\w[\w.-]*$/

/** Serves the built workbench to a browser. It holds no data: all of that comes over the WebSocket. */
export async function servePage(
  dir: string,
  pathname: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found. Agents connect to /mcp.\n')
    return
  }
  const name = pathname === '/' ? '/index.html' : pathname
  const type = BUILT_FILE.test(name) ? TYPES[path.extname(name)] : undefined
  const content = type && (await fs.readFile(path.join(dir, name)).catch(() => undefined))
  if (!type || !content) {
    response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found.\n')
    return
  }
  response.writeHead(200, {
    'content-type': type,
    'content-length': content.length,
    'content-security-policy': contentPolicy(`'self' ws://${request.headers.host}`),
    'cache-control': name.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store',
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
  })
  response.end(content)
}
