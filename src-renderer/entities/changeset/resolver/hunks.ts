import type { MarkerNumbers, MergedView } from '@shared/merged-file'

export interface Hunk {
  /** The merged text since the hunk before. */
  above: string
  ours: string
  base: string
  theirs: string
}

export interface MergedFile {
  hunks: Hunk[]
  /** The merged text after the last hunk. */
  below: string
  unended?: MergedView['unended']
  lacking?: MergedView['lacking']
}

/** `ours` is the target, `theirs` the changeset, and `both` the two in that order. */
export type Choice = 'ours' | 'theirs' | 'both' | { text: string }

/** Splits a merged file at the markers that the host wrote. Lines of its own that look like markers stay as text. */
export function splitHunks({ content = '', markers, unended, lacking }: MergedView): MergedFile {
  const lines = content.split(/(?<=\n)/)
  const between = (after: number, before?: number): string => lines.slice(after, before && before - 1).join('')
  let last = 0
  const hunks = (markers ?? firstMarkers(lines)).map(([open, base, separator, close]) => {
    const above = between(last, open)
    last = close
    return { above, ours: between(open, base), base: between(base, separator), theirs: between(separator, close) }
  })
  return { hunks, below: between(last), unended, lacking }
}

/** For a run file from version 0.1, which does not say where the markers are. */
function firstMarkers(lines: readonly string[]): MarkerNumbers[] {
  const bare = lines.map((line) => line.replace(/\r?\n$/, ''))
  const markers: MarkerNumbers[] = []
  for (let last = 0; ;) {
    const next = (marker: string): number => (last = bare.indexOf(marker, last) + 1 || Infinity)
    const found: MarkerNumbers = [next('<<<<<<< ours'), next('||||||| base'), next('======='), next('>>>>>>> theirs')]
    if (last === Infinity) return markers
    markers.push(found)
  }
}

export function chosenText(hunk: Hunk, choice: Choice): string {
  if (choice === 'both') return hunk.ours + hunk.theirs
  if (typeof choice === 'string') return hunk[choice]
  // A text area knows only LF, and nobody types the last line end.
  const lineEnd = (hunk.ours + hunk.theirs).includes('\r\n') ? '\r\n' : '\n'
  return choice.text.replace(/(?<=[^\n])$/, '\n').replace(/\r?\n/g, lineEnd)
}

/** The whole file, once every hunk has a choice. */
export function joinHunks(
  { hunks, below, unended = [] }: MergedFile,
  choices: readonly (Choice | undefined)[],
): string | undefined {
  let text = ''
  for (const [index, hunk] of hunks.entries()) {
    const choice = choices[index]
    if (choice === undefined) return undefined
    text += hunk.above + chosenText(hunk, choice)
  }
  const [hunk, choice] = [hunks.at(-1), choices[hunks.length - 1]]
  const isUnended = hunk && choice && lastSides(hunk, choice).every((side) => unended.includes(side))
  return isUnended ? text.replace(/\r?\n$/, '') : text + below
}

/** The sides whose way of ending the file a choice follows. */
function lastSides(hunk: Hunk, choice: Choice): ('ours' | 'theirs')[] {
  if (choice === 'both') return [hunk.theirs === '' ? 'ours' : 'theirs']
  return typeof choice === 'string' ? [choice] : ['ours', 'theirs']
}

/** What becomes of a file that can only be taken whole, if `side` is chosen. */
export function wholeFileEffect(
  side: 'ours' | 'theirs',
  names: Record<'ours' | 'theirs', string>,
  lacking: MergedFile['lacking'],
): string {
  const [own, other] = side === 'ours' ? [names.ours, names.theirs] : [names.theirs, names.ours]
  if (!lacking) return `Keeps the file as ${own} has it, or deletes it if ${own} has none.`
  if (lacking.includes(side)) return `Deletes the file, as ${own} did. What ${other} wrote in it is dropped.`
  if (lacking.length > 0) return `Keeps the file as ${own} has it, although ${other} removed it.`
  return `Keeps ${own}’s version. The changes of ${other} that conflict with it are dropped.`
}
