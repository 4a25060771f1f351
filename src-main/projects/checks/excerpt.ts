import { StringDecoder } from 'node:string_decoder'
import { stripVTControlCharacters } from 'node:util'

// A few failing checks fit in one tool result.
export const MAX_EXCERPT_LENGTH = 6000
const MAX_LINE_LENGTH = 400
const TAIL_LENGTH = 2000
const LINES_AFTER_TROUBLE = 8
const GAP_LENGTH = 36
const TROUBLE = /\b(fail(s|ed|ure)?|panic(ked)?|fatal|traceback|not ok|assert(ion)?)\b|(error|exception)\b|[✕✖✗×●]/i
const PASSING = /^\s*(ok\b|pass\b|[✓✔√])|\.\.\. ok$|\bPASSED\b/i

/** What matters of a program's output: all of it if that is short, else the first troubles and the end. */
export function excerptOf(output: string): string {
  const text = stripVTControlCharacters(output).replaceAll('\r\n', '\n').trimEnd()
  if (text.length <= MAX_EXCERPT_LENGTH) return text
  const lines = text.split('\n').map(shortened)
  const kept = new Set<number>()
  let length = GAP_LENGTH
  const keep = (index: number, limit: number): void => {
    const line = lines[index]
    if (line === undefined || kept.has(index)) return
    length += line.length + 1 + (kept.has(index - 1) || kept.has(index + 1) ? 0 : GAP_LENGTH)
    if (length <= limit) kept.add(index)
  }

  for (let index = lines.length - 1; index >= 0 && length < TAIL_LENGTH; index--) keep(index, MAX_EXCERPT_LENGTH)
  for (const [index, line] of lines.entries())
    if (length < MAX_EXCERPT_LENGTH && isTrouble(line))
      for (let near = index - 1; near <= index + LINES_AFTER_TROUBLE; near++) keep(near, MAX_EXCERPT_LENGTH)
  for (let index = 0; index < lines.length && length < MAX_EXCERPT_LENGTH; index++) keep(index, MAX_EXCERPT_LENGTH)

  const indexes = [...kept].toSorted((a, b) => a - b)
  const shown = indexes.map((index, at) => {
    const skipped = index - (indexes[at - 1] ?? -1) - 1
    return `${skipped > 0 ? `[... ${skipped} lines left out ...]\n` : ''}${lines[index]}`
  })
  return shown.join('\n')
}

/** Picks the first troubles out of output as it comes, since a flood is kept only by its head and its tail. */
export class FirstTroubles {
  readonly #decoder = new StringDecoder()
  readonly #lines: string[] = []
  #length = 0
  #unfinished = ''
  #linesToFollow = 0

  write(chunk: Buffer): void {
    if (this.#length >= MAX_EXCERPT_LENGTH) return
    const all = this.#unfinished + this.#decoder.write(chunk)
    const end = all.lastIndexOf('\n') + 1
    this.#unfinished = shortened(all.slice(end))
    const text = stripVTControlCharacters(all.slice(0, end))
    if (this.#linesToFollow === 0 && !TROUBLE.test(text)) return
    for (const line of text.split(/\r?\n/).slice(0, -1).map(shortened)) {
      if (isTrouble(line)) this.#linesToFollow = LINES_AFTER_TROUBLE + 1
      if (this.#linesToFollow === 0 || this.#length >= MAX_EXCERPT_LENGTH) continue
      this.#linesToFollow--
      this.#lines.push(line)
      this.#length += line.length + 1
    }
  }

  /** `kept`, after these lines if it lacks a trouble among them. */
  addedTo(kept: string): string {
    const plain = stripVTControlCharacters(kept)
    if (this.#lines.every((line) => !isTrouble(line) || plain.includes(line))) return kept
    return [...this.#lines, '[... the output from its start ...]', kept].join('\n')
  }
}

function isTrouble(line: string): boolean {
  return TROUBLE.test(line) && !PASSING.test(line)
}

function shortened(line: string): string {
  const half = MAX_LINE_LENGTH / 2
  return line.length > MAX_LINE_LENGTH ? `${line.slice(0, half)} ... ${line.slice(-half)}` : line
}
