import type { Conflict } from '@shared/changesets'
import type { Merge } from './merge-tree'

type Hunk = Conflict['hunks'][number]
type Side = 'base' | 'ours' | 'theirs'

/** Reads a file that a merge left with diff3 markers. In `text`, plain names replace git's labels. */
export function readMarkers(merged: string, labels: Merge['labels']): { text: string; hunks: Hunk[] } {
  const hunks: Hunk[] = []
  let side: Side | undefined
  const lines = merged.split(/(?<=\n)/).map((line, index) => {
    const hunk = hunks.at(-1)
    const enter = (next: Side | undefined, marker: string): string => {
      side = next
      return marker + (line.endsWith('\r\n') ? '\r\n' : '\n')
    }
    if (side === undefined && /^<{7,} /.test(line) && line.includes(` ${labels.ours}`)) {
      hunks.push({ line: index + 1, base: '', ours: '', theirs: '' })
      return enter('ours', '<<<<<<< ours')
    }
    if (side === 'ours' && /^\|{7,} /.test(line)) return enter('base', '||||||| base')
    if (side === 'base' && /^={7,}\r?\n$/.test(line)) return enter('theirs', '=======')
    if (side === 'theirs' && /^>{7,} /.test(line) && line.includes(` ${labels.theirs}`))
      return enter(undefined, '>>>>>>> theirs')
    if (hunk && side) hunk[side] += line
    return line
  })
  return { text: lines.join(''), hunks }
}

/** A row of `=` alone is not counted: it also underlines headings. */
export function countMarkers(text: string): number {
  return text.match(/^(<{7}|\|{7}|>{7})( |\r?$)/gm)?.length ?? 0
}
