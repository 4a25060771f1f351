import type { PatchLine } from './patch'

export type Syntax = 'comment' | 'keyword' | 'string' | 'literal' | 'name'

/** A part of a line that has one colour. */
export interface Piece {
  text: string
  syntax?: Syntax
}

// A longer line is minified or is data, and can keep a grammar busy for seconds.
const MAX_COLOURED_LINE = 400
const WORD_OR_SIGN = /[\p{L}\p{M}\p{N}_]+|\s+|./gsu

function byLine(pieces: readonly Piece[]): Piece[][] {
  const lines: Piece[][] = [[]]
  for (const { text, syntax } of pieces) {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) lines.push([])
      const last = lines.at(-1)?.at(-1)
      if (last && last.syntax === syntax) last.text += part
      else if (part) lines.at(-1)?.push({ text: part, syntax })
    }
  }
  return lines
}

/** The two sides of a hunk are each read as one text, so that a comment of several lines is known as one. */
export function colourLines(lines: readonly PatchLine[], tokenize: (text: string) => Piece[]): Map<PatchLine, Piece[]> {
  const hunks: PatchLine[][] = [[]]
  for (const line of lines) {
    if (line.kind === 'hunk') hunks.push([])
    else if (line.text.length <= MAX_COLOURED_LINE) hunks.at(-1)?.push(line)
  }
  const coloured = new Map<PatchLine, Piece[]>()
  for (const hunk of hunks) {
    for (const number of ['oldLine', 'newLine'] as const) {
      const side = hunk.filter((line) => line[number] !== undefined)
      const pieces = byLine(tokenize(side.map(({ text }) => text).join('\n')))
      for (const [index, line] of side.entries()) {
        const own = pieces[index] ?? []
        // A reviewer must read what the file holds, so colours that would change a line are dropped.
        if (own.map(({ text }) => text).join('') === line.text) coloured.set(line, own)
      }
    }
  }
  return coloured
}

/** The pieces of the characters from `from` up to `to`. */
export function slicePieces(pieces: readonly Piece[], from: number, to = Infinity): Piece[] {
  let end = 0
  return pieces.flatMap(({ text, syntax }) => {
    const start = end
    end += text.length
    const part = text.slice(Math.max(0, from - start), Math.max(0, to - start))
    return part ? [{ text: part, syntax }] : []
  })
}

/** The changed middle of a line: all but the words at either end that its counterpart shares. */
export function changedRange(text: string, other: string): [from: number, to: number] | undefined {
  const [mine, theirs] = [text.match(WORD_OR_SIGN) ?? [], other.match(WORD_OR_SIGN) ?? []]
  const most = Math.min(mine.length, theirs.length)
  let start = 0
  let end = 0
  while (start < most && mine[start] === theirs[start]) start++
  while (start + end < most && mine.at(-1 - end) === theirs.at(-1 - end)) end++
  const lengthOf = (words: number): number => mine.slice(0, words).join('').length
  return start + end === 0 ? undefined : [lengthOf(start), lengthOf(mine.length - end)]
}
