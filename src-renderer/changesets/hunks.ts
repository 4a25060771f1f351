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
}

/** `ours` is the target, `theirs` the changeset, and `both` one after the other. */
export type Choice = 'ours' | 'theirs' | 'both' | { text: string }

const NEXT_SIDE: Record<keyof Hunk, { marker: string; side: keyof Hunk }> = {
  above: { marker: '<<<<<<< ours', side: 'ours' },
  ours: { marker: '||||||| base', side: 'base' },
  base: { marker: '=======', side: 'theirs' },
  theirs: { marker: '>>>>>>> theirs', side: 'above' },
}

/** Splits a merged file at the markers that the host writes. Markers that never close stay as text. */
export function splitHunks(merged: string): MergedFile {
  const hunks: Hunk[] = []
  let hunk: Hunk = { above: '', ours: '', base: '', theirs: '' }
  let side: keyof Hunk = 'above'
  let below = ''
  for (const line of merged.split(/(?<=\n)/)) {
    below += line
    if (line.replace(/\r?\n$/, '') !== NEXT_SIDE[side].marker) {
      hunk[side] += line
      continue
    }
    side = NEXT_SIDE[side].side
    if (side !== 'above') continue
    hunks.push(hunk)
    hunk = { above: '', ours: '', base: '', theirs: '' }
    below = ''
  }
  return { hunks, below }
}

export function chosenText(hunk: Hunk, choice: Choice): string {
  if (choice === 'both') return hunk.ours + hunk.theirs
  if (typeof choice === 'string') return hunk[choice]
  // A text area knows only LF, and nobody types the last line end.
  const lineEnd = (hunk.ours + hunk.theirs).includes('\r\n') ? '\r\n' : '\n'
  return choice.text.replace(/(?<=[^\n])$/, '\n').replace(/\r?\n/g, lineEnd)
}

/** The whole file, once every hunk has a choice. */
export function joinHunks({ hunks, below }: MergedFile, choices: readonly (Choice | undefined)[]): string | undefined {
  let text = ''
  for (const [index, hunk] of hunks.entries()) {
    const choice = choices[index]
    if (choice === undefined) return undefined
    text += hunk.above + chosenText(hunk, choice)
  }
  return text + below
}
