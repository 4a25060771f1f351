import type { OpenLink } from '@shared/api/frames'
import { type DesktopBridge, type DesktopState, FRAMES_PER_RECEIPT } from '@shared/desktop'
import { Failure } from '@shared/failure'
import { create } from 'zustand'
import { connectTo } from './connection'

declare global {
  interface Window {
    swarmdeck?: DesktopBridge
  }
}

/** Missing in a browser. */
export const desktop = window.swarmdeck

/** Undefined in a browser, and until the app has answered. */
export const useDesktopState = create<DesktopState | undefined>(() => undefined)

function linkOver(bridge: DesktopBridge): OpenLink {
  return (listener) => {
    let frames = 0
    const close = bridge.listen((message) => {
      if (message.type === 'frame') {
        if (++frames % FRAMES_PER_RECEIPT === 0) bridge.send({ type: 'receipt' })
        listener.frame(JSON.parse(message.json))
      }
      if (message.type !== 'unlinked') return
      close()
      listener.closed()
    })
    return { send: (frame) => bridge.send({ type: 'frame', frame }), close }
  }
}

function dial(bridge: DesktopBridge, start: boolean): Promise<OpenLink> {
  return new Promise((resolve, reject) => {
    const stop = bridge.listen((message) => {
      if (message.type === 'linked') resolve(linkOver(bridge))
      else if (message.type === 'unlinked' && message.error) reject(Failure.from(message.error))
      else return
      stop()
    })
    bridge.send({ type: 'link', start })
  })
}

export function followDesktop(bridge: DesktopBridge): void {
  bridge.listen((message) => {
    if (message.type !== 'state') return
    const opened = message.state.workspace !== useDesktopState.getState()?.workspace
    useDesktopState.setState(message.state, true)
    if (opened) connectTo((byHand) => dial(bridge, byHand))
  })
  bridge.send({ type: 'state' })
}

/** Takes this page to another workspace's host, in the app or in a browser. */
export function moveToHost({ root, ui_url }: { root: string; ui_url: string }): void {
  if (desktop) desktop.send({ type: 'move', folder: root })
  else location.replace(ui_url)
}
