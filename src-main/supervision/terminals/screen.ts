import { SerializeAddon } from '@xterm/addon-serialize'
import xterm from '@xterm/headless'
import { Signal } from '@shared/signal'
import { SCROLLBACK_LINES, type Size, type TerminalFrame } from '@shared/terminals'

/** A terminal's screen and scrollback as the host keeps them, whether or not a window is looking. */
export class Screen {
  /** Every change, once the screen holds it: a snapshot and the frames after it leave nothing out. */
  readonly changed = new Signal<TerminalFrame>()
  /** Answers to the program's questions about its terminal, such as where the cursor is. */
  readonly answered = new Signal<string>()
  /** The bell, or a desktop notification with its text. */
  readonly alerted = new Signal<string | undefined>()
  readonly #terminal: xterm.Terminal
  readonly #serializer = new SerializeAddon()
  #last: TerminalFrame | undefined

  constructor(size: Size) {
    this.#terminal = new xterm.Terminal({
      ...size,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
    })
    this.#terminal.loadAddon(this.#serializer)
    this.#terminal.onData((data) => this.answered.emit(data))
    this.#terminal.onBell(() => this.alerted.emit(undefined))
    // OSC 9 with a number first is a progress report or the like, and asks for nobody.
    this.#terminal.parser.registerOscHandler(9, (text) => this.#notified(/^\d+(;|$)/.test(text) ? undefined : text))
    this.#terminal.parser.registerOscHandler(777, (text) => this.#notified(/^notify;(.*)/s.exec(text)?.[1]))
  }

  get takesBracketedPaste(): boolean {
    return this.#terminal.modes.bracketedPasteMode
  }

  write(data: string): Promise<void> {
    return new Promise((resolve) => {
      this.#terminal.write(data, () => {
        this.changed.emit({ data })
        resolve()
      })
    })
  }

  resize(size: Size): void {
    this.#terminal.resize(size.cols, size.rows)
    this.changed.emit({ size, data: '' })
  }

  snapshot(): TerminalFrame {
    if (this.#last) return this.#last
    const { cols, rows } = this.#terminal
    return { reset: true, size: { cols, rows }, data: this.#serializer.serialize() }
  }

  /** The lines on the screen, as plain text. */
  visibleLines(): string[] {
    return this.#linesFrom(this.#terminal.buffer.active.baseY)
  }

  /** The scrollback and the screen, as plain text. */
  text(): string {
    return this.#linesFrom(0).join('\n')
  }

  /** Its last snapshot stays, for a viewer that is still catching up. */
  dispose(): void {
    this.#last = this.snapshot()
    this.#terminal.dispose()
  }

  #linesFrom(first: number): string[] {
    const buffer = this.#terminal.buffer.active
    const lines: string[] = []
    for (let row = first; row < buffer.length; row++) {
      const line = buffer.getLine(row)
      const text = line?.translateToString(true) ?? ''
      lines.push(line?.isWrapped ? (lines.pop() ?? '') + text : text)
    }
    while (lines.at(-1)?.trim() === '') lines.pop()
    return lines
  }

  #notified(text: string | undefined): boolean {
    if (text) this.alerted.emit(text)
    return true
  }
}
