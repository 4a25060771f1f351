import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { app, BrowserWindow, dialog, ipcMain, nativeTheme, screen } from 'electron'
import { type DesktopMessage, type PageMessage, pageMessageSchema } from '@shared/desktop'
import { DESKTOP_CHANNEL } from '@shared/desktop-channel'
import { type Place, readPreferences, savePreferences } from './preferences'
import { isSentBy, PAGE_URL } from './sandbox'

const USUAL_SIZE = { width: 1360, height: 860 }
// The page's own background, so that nothing flashes before it is drawn.
const CANVAS = { light: '#f5f5f7', dark: '#0d0e11' }
// A page that crashes again this soon would crash for ever.
const CRASH_LOOP_MS = 10_000

export interface WindowListener {
  message(message: PageMessage): void
  /** The page has crashed or been closed, and hears nothing more. */
  pageGone(): void
  /** The user asked to close it. It stays until `destroy`. */
  closeAsked(): void
}

/** Where the window was, unless that display has gone. */
function lastPlace(): Place | undefined {
  const { place } = readPreferences()
  if (!place) return undefined
  const { x, y, width } = place.bounds
  const area = screen.getDisplayMatching(place.bounds).workArea
  const middle = x + width / 2
  return middle > area.x && middle < area.x + area.width && y >= area.y - 16 && y < area.y + area.height
    ? place
    : undefined
}

/** The app's one window: sandboxed, where it was last time, and back after a crash. */
export class WorkbenchWindow {
  readonly native: BrowserWindow
  #crashedAt: number | undefined
  #recovering = false

  constructor(listener: WindowListener) {
    const place = lastPlace()
    const window = new BrowserWindow({
      ...(place?.bounds ?? USUAL_SIZE),
      minWidth: 860,
      minHeight: 520,
      title: 'Swarmdeck',
      icon: path.join(app.getAppPath(), 'resources', 'icon.png'),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? CANVAS.dark : CANVAS.light,
      webPreferences: {
        preload: fileURLToPath(new URL('../preload/preload.cjs', import.meta.url)),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    })
    this.native = window
    if (place?.maximized) window.maximize()

    const receive = (event: Electron.IpcMainEvent, raw: unknown): void => {
      const message = isSentBy(window.webContents, event) && pageMessageSchema.safeParse(raw).data
      if (message) listener.message(message)
    }
    ipcMain.on(DESKTOP_CHANNEL, receive)
    window.on('close', (event) => {
      event.preventDefault()
      listener.closeAsked()
    })
    window.on('closed', () => {
      ipcMain.off(DESKTOP_CHANNEL, receive)
      listener.pageGone()
    })
    window.webContents.on('render-process-gone', (_, { reason }) => {
      listener.pageGone()
      if (reason !== 'clean-exit') void this.#recover(reason, listener)
    })
    this.#load()
  }

  send(message: DesktopMessage): void {
    if (!this.native.isDestroyed() && !this.native.webContents.isCrashed())
      this.native.webContents.send(DESKTOP_CHANNEL, message)
  }

  /** True once for each page that replaces a crashed one. */
  takeRecovery(): boolean {
    const recovering = this.#recovering
    this.#recovering = false
    return recovering
  }

  raise(): void {
    if (this.native.isMinimized()) this.native.restore()
    this.native.show()
  }

  destroy(): void {
    savePreferences({ place: { bounds: this.native.getNormalBounds(), maximized: this.native.isMaximized() } })
    this.native.destroy()
  }

  #load(): void {
    this.native.loadURL(PAGE_URL).catch((error: unknown) => console.error('The page could not be loaded.', error))
  }

  async #recover(reason: string, listener: WindowListener): Promise<void> {
    const again = this.#crashedAt !== undefined && performance.now() - this.#crashedAt < CRASH_LOOP_MS
    this.#crashedAt = performance.now()
    this.#recovering = true
    // Chromium cannot load a page from within the event that says that the last one is gone.
    if (!again) return void setImmediate(() => this.native.isDestroyed() || this.native.webContents.reload())
    const { response } = await dialog.showMessageBox(this.native, {
      type: 'error',
      message: 'The window keeps crashing.',
      detail: `Agents go on working, and nothing is lost. Chromium's reason: ${reason}.`,
      buttons: ['Reload', 'Close the window'],
    })
    // Without the address that it had, which may name the very view that crashes.
    if (response === 0) this.#load()
    else listener.closeAsked()
  }
}
