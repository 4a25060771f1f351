import { diffArrays } from 'diff'

// The time of a diff grows with the square of this. Texts that differ by more count as wholly different.
const MAX_EDITS = 600

type Lines = readonly string[]

/** A text's lines without their ends, which git's attributes may rewrite. */
export function linesOf(content: Buffer): string[] {
  const lines = content.toString('latin1').split(/\r?\n/)
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines
}

/** How many lines must be removed and added to turn one text into the other. */
export function lineDistance(a: Lines, b: Lines): number {
  // A line that only one text has always counts. What remains is mostly the same, which makes the diff quick.
  const [inA, inB] = [new Set(a), new Set(b)]
  const shared = [a.filter((line) => inB.has(line)), b.filter((line) => inA.has(line))] as const
  const parts = diffArrays(...shared, { maxEditLength: MAX_EDITS }) ?? []
  const kept = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.count), 0)
  return a.length + b.length - 2 * kept
}

/** Whether `edited` has every edit that turned `older` into `newer`. */
export function hasAllEdits(older: Lines, newer: Lines, edited: Lines): boolean {
  return lineDistance(older, edited) === lineDistance(older, newer) + lineDistance(newer, edited)
}

/** Whether `edited` shows that it was made from `newer`: it has the lines that `newer` added, and undoes nothing. */
export function buildsOn(older: Lines, newer: Lines, edited: Lines): boolean {
  const hasAddedLines = lineDistance(older, newer) > older.length - newer.length
  return hasAddedLines && hasAllEdits(older, newer, edited)
}

/** Whether `edited` shows that it was not made from `newer`: it has none of its added lines, and misses an edit. */
export function passesOver(older: Lines, newer: Lines, edited: Lines): boolean {
  const [inOlder, inNewer, inEdited] = [new Set(older), new Set(newer), new Set(edited)]
  const added = newer.filter((line) => !inOlder.has(line))
  if (added.length > 0) return !added.some((line) => inEdited.has(line))
  return older.some((line) => !inNewer.has(line) && inEdited.has(line))
}
