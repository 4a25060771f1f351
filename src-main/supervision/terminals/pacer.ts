// About thirty paints a second.
const TICK_MS = 33
// What all terminals together may cost the host in one tick. Reading is cheap; emulating is some ten times dearer.
const READ_PER_TICK = 256 * 1024
const SHOWN_PER_TICK = 32 * 1024
// One read from a pty, so that no terminal starves however many flood.
const LEAST_SHARE = 1024

export interface Share {
  read: number
  shown: number
}

export interface Paced {
  /** Returns whether there is more to do at the next tick. */
  tick(share: Share): boolean
}

/** Divides a fixed budget among the terminals that print, so that a flood takes nothing from calls or the window. */
export class Pacer {
  readonly #busy = new Set<Paced>()
  #timer: NodeJS.Timeout | undefined

  share(): Share {
    const part = (whole: number): number => Math.max(LEAST_SHARE, Math.floor(whole / Math.max(1, this.#busy.size)))
    return { read: part(READ_PER_TICK), shown: part(SHOWN_PER_TICK) }
  }

  /** A terminal that was quiet is served at once, so that typing echoes without a delay. */
  wake(terminal: Paced): void {
    if (this.#busy.has(terminal)) return
    this.#busy.add(terminal)
    terminal.tick(this.share())
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS)
  }

  #tick(): void {
    const share = this.share()
    for (const terminal of this.#busy) if (!terminal.tick(share)) this.#busy.delete(terminal)
    if (this.#busy.size > 0) return
    clearInterval(this.#timer)
    this.#timer = undefined
  }
}
