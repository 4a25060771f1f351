import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, type IpcMainEvent, net, protocol, session, type WebContents } from 'electron'
import { contentPolicy } from '@shared/content-policy'
import { RENDERER_DIR } from '../../host/installation'
import { isInside } from '../../base/workspace/repository'

const SCHEME = 'swarmdeck'
/** `npm run dev` serves the page itself, to reload it as it is edited. */
const DEVELOPMENT_URL = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL
export const PAGE_URL = `${DEVELOPMENT_URL ?? `${SCHEME}://app`}/index.html`

async function serveFile(request: Request): Promise<Response> {
  const file = path.join(RENDERER_DIR, new URL(request.url).pathname)
  const found = isInside(RENDERER_DIR, file) && (await net.fetch(pathToFileURL(file).href).catch(() => undefined))
  if (!found) return new Response('Not found.', { status: 404 })
  const headers = new Headers(found.headers)
  headers.set('content-security-policy', contentPolicy())
  headers.set('x-content-type-options', 'nosniff')
  return new Response(found.body, { headers })
}

/** Terminals make any script in the page a shell, so the page loads our own files and can go nowhere. Call before `ready`. */
export function sandboxPages(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }])
  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.on('will-frame-navigate', (event) => {
      if (!DEVELOPMENT_URL || !isOurPage(event.url)) event.preventDefault()
    })
  })
  app.once('ready', () => {
    const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
    session.defaultSession.setPermissionCheckHandler((_, permission) => allowed(permission))
    session.defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(allowed(permission)))
    // The spell checker's dictionaries would be fetched from the network.
    session.defaultSession.setSpellCheckerLanguages([])
    protocol.handle(SCHEME, serveFile)
  })
}

function isOurPage(url: string): boolean {
  return url.split('#')[0] === PAGE_URL
}

/** Only the top frame of our own window, showing our own page, may speak on IPC. */
export function isSentBy(contents: WebContents, { sender, senderFrame }: IpcMainEvent): boolean {
  return sender === contents && senderFrame === contents.mainFrame && isOurPage(senderFrame.url)
}
