// About as much as the scrollback holds: what is older would scroll away before anyone saw it.
const MAX_LENGTH = 256 * 1024
const SKIPPED = '\x18\x1b[0m\r\n[output skipped: the program prints faster than it can be shown]\r\n'

/** Output that was read and not yet shown. When it overflows, the oldest goes and a line says so. */
export class Backlog {
  #text = ''
  #skipped = false

  get empty(): boolean {
    return this.#text === ''
  }

  add(text: string): void {
    this.#text += text
    // Cutting copies the text, so it waits until there is much to cut.
    if (this.#text.length <= 2 * MAX_LENGTH) return
    const kept = this.#text.slice(-MAX_LENGTH)
    const nextLine = kept.indexOf('\n') + 1
    this.#text = nextLine < MAX_LENGTH / 2 ? kept.slice(nextLine) : kept
    this.#skipped = true
  }

  take(length: number): string {
    const text = (this.#skipped ? SKIPPED : '') + this.#text.slice(0, length)
    this.#text = this.#text.slice(length)
    this.#skipped = false
    return text
  }
}
