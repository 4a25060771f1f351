import { diffArrays } from 'diff'
import { sharedEnds } from './align'
import { lineStart } from './piece'

// Past this many changed lines, a file was rewritten.
const MAX_CHANGED_LINES = 5000

/** Puts `text` in place of the characters from `start` to `end`. */
export interface Edit {
  start: number
  end: number
  text: string
}

/** Whole lines, counted from 0 and without `to`. New lines between two old ones have `from` equal to `to`. */
export interface Lines {
  from: number
  to: number
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? []
}

export function lineAt(text: string, at: number): number {
  let line = 0
  for (let end = text.indexOf('\n'); end >= 0 && end < at; end = text.indexOf('\n', end + 1)) line++
  return line
}

/** Git's rule: changes conflict unless a line that neither changed lies between them. */
export function touch(a: Lines, b: Lines): boolean {
  return a.from <= b.to && b.from <= a.to
}

/** The lines that an edit changes, at their first and their last possible place: new lines can slide past blank ones. */
export function linesChanged(base: string, { start, end, text }: Edit): [first: Lines, last: Lines] {
  const [from, to] = [lineStart(base, start), base.indexOf('\n', end) + 1 || base.length]
  const before = linesOf(base.slice(from, to))
  const after = linesOf(base.slice(from, start) + text + base.slice(end, to))
  const line = lineAt(base, from)
  const between = (above = 0, below = 0): Lines => ({ from: line + above, to: line + before.length - below })
  return [
    between(...sharedEnds(before.toReversed(), after.toReversed()).toReversed()),
    between(...sharedEnds(before, after)),
  ]
}

/** How `side` differs from `base`, line by line. Each edit covers only the characters that differ. */
export function lineEdits(base: string, side: string): (Edit & Lines)[] | undefined {
  const parts = diffArrays(linesOf(base), linesOf(side), { maxEditLength: MAX_CHANGED_LINES })
  const edits: (Edit & Lines)[] = []
  let [at, line] = [0, 0]
  for (const { added, removed, value, count } of parts ?? []) {
    const text = value.join('')
    const open = edits.at(-1)?.to === line ? edits.pop() : undefined
    const edit = open ?? { start: at, end: at, from: line, to: line, text: '' }
    if (!added) [at, line] = [at + text.length, line + count]
    if (added || removed) edits.push({ ...edit, end: at, to: line, text: edit.text + (added ? text : '') })
    else if (open) edits.push(open)
  }
  const trimmed = edits.map((edit) => {
    const [start, end] = sharedEnds(base.slice(edit.start, edit.end), edit.text)
    return {
      ...edit,
      start: edit.start + start,
      end: edit.end - end,
      text: edit.text.slice(start, edit.text.length - end),
    }
  })
  return parts && trimmed
}

/** Takes edits in the order of the text. Nothing if two of them overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string | undefined {
  let [result, at] = ['', 0]
  for (const edit of edits) {
    if (edit.start < at) return undefined
    result += text.slice(at, edit.start) + edit.text
    at = edit.end
  }
  return result + text.slice(at)
}
