import type { ClientFrame, Link, OpenLink } from '@shared/api/frames'
import { type DesktopMessage, FRAMES_PER_RECEIPT } from '@shared/desktop'
import { type ErrorInfo, Failure, messageOf } from '@shared/failure'

const MOST_FRAMES_ON_THE_WAY = 4 * FRAMES_PER_RECEIPT

export function errorInfoOf(error: unknown): ErrorInfo {
  return error instanceof Failure ? error.info() : { code: 'internal', message: messageOf(error) }
}

/** Carries one link's frames between a page and the host. */
export class PageLink {
  #link: Link | undefined
  #closed = false
  #onTheWay = 0

  constructor(dialled: Promise<OpenLink>, tell: (message: DesktopMessage) => void) {
    const send = (message: DesktopMessage): void => {
      if (!this.#closed) tell(message)
    }
    const carrier = {
      frame: (frame: unknown): void => {
        this.#onTheWay++
        send({ type: 'frame', json: JSON.stringify(frame) })
      },
      closed: (): void => send({ type: 'unlinked' }),
      congested: (): boolean => this.#onTheWay > MOST_FRAMES_ON_THE_WAY,
    }
    dialled.then(
      (open) => {
        this.#link = open(carrier)
        if (this.#closed) this.#link.close()
        else send({ type: 'linked' })
      },
      (error: unknown) => send({ type: 'unlinked', error: errorInfoOf(error) }),
    )
  }

  send(frame: ClientFrame): void {
    if (!this.#closed) this.#link?.send(frame)
  }

  takeReceipt(): void {
    this.#onTheWay -= FRAMES_PER_RECEIPT
  }

  close(): void {
    this.#closed = true
    this.#link?.close()
  }
}
