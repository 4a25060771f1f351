import type { MarkerNumbers } from '@shared/merged-file'
import type { Merge } from './merge-tree'

export type Side = 'base' | 'ours' | 'theirs'

export interface Hunk extends Record<Side, string> {
  /** The merged text since the hunk before. */
  above: string
  /** Where its first marker is, from 1. */
  line: number
  /** How its markers' lines end. */
  lineEnd: string
}

/** A text that a merge left, without its markers. */
export interface MarkedText {
  hunks: Hunk[]
  /** The merged text after the last hunk. */
  below: string
  /** A hunk has a row of `=` of its own, just like git's separator, so its `base` and `theirs` may be split wrongly. */
  isAmbiguous: boolean
}

/** The length of the markers that Swarmdeck shows, whatever `conflict-marker-size` says. */
export const MARKER_SIZE = 7

function lineEndsIn(text: string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}

/** The first line at or after the line start `from` that matches `pattern`. Only LF ends a line, as for git. */
function findLine(text: string, pattern: string, from: number): { start: number; end: number } | undefined {
  const line = new RegExp(`(?<![^\\n])${pattern}\\n`, 'g')
  line.lastIndex = from
  const match = line.exec(text)
  return match ? { start: match.index, end: line.lastIndex } : undefined
}

/** Reads a text with diff3 markers of any length. Git's labels tell its markers from the text's own lines. */
export function readMarkers(merged: string, labels: Merge['labels']): MarkedText {
  const read: MarkedText = { hunks: [], below: merged, isAmbiguous: false }
  let [at, line] = [0, 1]
  for (;;) {
    const open = findLine(merged, `<+ ${labels.ours}[^\\n]*`, at)
    if (!open) return read
    const size = merged.indexOf(' ', open.start) - open.start
    // Git may shorten the base's label, which is a commit id too.
    const base = findLine(merged, `\\|{${size}} ${labels.base.slice(0, 4)}[^\\n]*`, open.end)
    const separator = base && findLine(merged, `={${size}}\\r?`, base.end)
    const close = separator && findLine(merged, `>{${size}} ${labels.theirs}[^\\n]*`, separator.end)
    if (!base || !separator || !close) return read
    const [above, theirs] = [merged.slice(at, open.start), merged.slice(separator.end, close.start)]
    read.hunks.push({
      above,
      line: line + lineEndsIn(above),
      lineEnd: merged[open.end - 2] === '\r' ? '\r\n' : '\n',
      ours: merged.slice(open.end, base.start),
      base: merged.slice(base.end, separator.start),
      theirs,
    })
    if (findLine(theirs, `={${size}}\\r?`, 0)) read.isAmbiguous = true
    line += lineEndsIn(merged.slice(at, close.end))
    at = close.end
    read.below = merged.slice(at)
  }
}

/** The text with markers that are named `ours`, `base` and `theirs`. */
export function withMarkers({ hunks, below }: MarkedText): string {
  const marked = hunks.map(
    ({ above, ours, base, theirs, lineEnd: end }) =>
      `${above}<<<<<<< ours${end}${ours}||||||| base${end}${base}=======${end}${theirs}>>>>>>> theirs${end}`,
  )
  return marked.join('') + below
}

/** Where `withMarkers` puts each hunk's markers. */
export function markerNumbers({ hunks }: MarkedText): MarkerNumbers[] {
  return hunks.map(({ line, ours, base, theirs }) => {
    const second = line + lineEndsIn(ours) + 1
    const third = second + lineEndsIn(base) + 1
    return [line, second, third, third + lineEndsIn(theirs) + 1]
  })
}

/** Puts a backslash before each line that starts with `=` or a backslash. The text then merges as it did before. */
export function escapeSeparators(text: string): string {
  return text.replace(/(?<![^\n])(?=[=\\])/g, '\\')
}

/** Undoes `escapeSeparators` in the merge of escaped texts. */
export function unescapeSeparators({ hunks, below }: MarkedText): MarkedText {
  const plain = (text: string): string => text.replace(/(?<![^\n])\\/g, '')
  const plainHunk = (hunk: Hunk): Hunk => ({
    ...hunk,
    above: plain(hunk.above),
    ours: plain(hunk.ours),
    base: plain(hunk.base),
    theirs: plain(hunk.theirs),
  })
  return { hunks: hunks.map(plainHunk), below: plain(below), isAmbiguous: false }
}
