import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { Failure } from '@shared/failure'

// Programs take an Enter that comes hard on a paste for a part of it.
const ENTER_AFTER_PASTE_MS = 150
// A busy program reads a paste late, and would read its Enter along with it. Some programs never show what was pasted.
const SHOWS_PASTE_WITHIN_MS = 2000
const LOOK_EVERY_MS = 25
const TAKES_ENTER_WITHIN_MS = 1000
const MAX_ENTERS = 5
const TAIL_LENGTH = 12
const MAX_WAITING = 20
const MARGIN = /^[\s│┃>❯›]+|[\s│┃]+$/g

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '')
}

/** How often the end of a text is on a screen, or the word that programs show in place of a long paste. */
function timesShown(text: string, lines: readonly string[]): number {
  const screen = lettersOf(lines.join(''))
  return screen.split(lettersOf(text).slice(-TAIL_LENGTH)).length + screen.split('Pasted').length - 2
}

async function comesTrue(condition: () => boolean, withinMs: number): Promise<boolean> {
  const until = Date.now() + withinMs
  while (!condition() && Date.now() < until) await sleep(LOOK_EVERY_MS)
  return condition()
}

interface Keyboard {
  paste(text: string): void
  type(keys: string): void
  lines(): string[]
  /** The lines of the program's input box, or none if they are not known. */
  input(): readonly string[]
}

/** Sends texts to a program's terminal, in order, and never a key while a dialog is open. */
export class Typist {
  readonly #keyboard: Keyboard
  readonly #hasDialog: (lines: readonly string[]) => boolean
  readonly #waiting: string[] = []
  /** A text that is in the program's input, and lacks only its Enter. */
  #pasted: string | undefined
  #enters = 0
  readonly #inOrder = pLimit(1)

  constructor(keyboard: Keyboard, hasDialog: (lines: readonly string[]) => boolean) {
    this.#keyboard = keyboard
    this.#hasDialog = hasDialog
  }

  get isBusy(): boolean {
    return this.#waiting.length > 0 || this.#pasted !== undefined
  }

  /** Resolves with whether the text still waits. */
  async submit(text: string): Promise<boolean> {
    if (this.#waiting.length >= MAX_WAITING)
      throw new Failure(
        'too_many_prompts',
        `${MAX_WAITING} prompts already wait for a dialog to close in this terminal.`,
      )
    this.#waiting.push(text)
    await this.send()
    return this.isBusy
  }

  /** Gives up the texts that the program has not been sent, and returns them. */
  takeUnsent(): string[] {
    const pasted = this.#pasted !== undefined && this.#enters === 0 ? [this.#pasted] : []
    this.#pasted = undefined
    return [...pasted, ...this.#waiting.splice(0)]
  }

  /** Sends what waits, as far as no dialog is in the way. */
  send(): Promise<void> {
    return this.#inOrder(() => this.#sendAll())
  }

  async #sendAll(): Promise<void> {
    while (this.isBusy && !this.#hasDialog(this.#linesOfProgram())) {
      if (this.#pasted === undefined) await this.#paste((this.#pasted = this.#waiting.shift() ?? ''))
      else if (await this.#enter(this.#pasted)) this.#pasted = undefined
      // The next round looks again, since a dialog may open between a paste and its Enter.
      if (this.isBusy) await sleep(ENTER_AFTER_PASTE_MS)
    }
  }

  /** Resolves once the program has taken the text in. */
  async #paste(text: string): Promise<void> {
    const shown = (): number => timesShown(text, this.#keyboard.lines())
    const before = shown()
    this.#enters = 0
    this.#keyboard.paste(text)
    await comesTrue(() => shown() > before, SHOWS_PASTE_WITHIN_MS)
  }

  /** Resolves with false if the text is still in the program's input, and another Enter is worth a try. */
  async #enter(text: string): Promise<boolean> {
    this.#keyboard.type('\r')
    const hasLeft = (): boolean => timesShown(text, this.#keyboard.input()) <= 0
    return ++this.#enters >= MAX_ENTERS || comesTrue(hasLeft, TAKES_ENTER_WITHIN_MS)
  }

  /** A pasted list or question must not be taken for a dialog. */
  #linesOfProgram(): string[] {
    const own = this.#pasted?.split('\n').map((line) => line.trim()) ?? []
    const isOwn = (line: string): boolean => own.some((typed) => typed !== '' && line.replace(MARGIN, '') === typed)
    return this.#keyboard.lines().filter((line) => !isOwn(line))
  }
}
