import { contextBridge, ipcRenderer } from 'electron'
import type { DesktopBridge, DesktopMessage } from '@shared/desktop'
import { DESKTOP_CHANNEL } from '@shared/desktop-channel'

const bridge: DesktopBridge = {
  send: (message) => ipcRenderer.send(DESKTOP_CHANNEL, message),
  listen(listener) {
    // The event itself stays here: it would hand the page all of IPC.
    const receive = (_: unknown, message: DesktopMessage): void => listener(message)
    ipcRenderer.on(DESKTOP_CHANNEL, receive)
    return () => void ipcRenderer.off(DESKTOP_CHANNEL, receive)
  },
}

contextBridge.exposeInMainWorld('swarmdeck', bridge)
