import { MAX_QUOTE_LENGTH, type Spot } from '@shared/reviews'
import type { PatchFile, PatchLine } from './patch'

export function spotOf(path: string, { kind, text, oldLine, newLine }: PatchLine): Spot {
  const quote = text.slice(0, MAX_QUOTE_LENGTH)
  return kind === 'removed' ? { path, line: oldLine ?? 1, removed: true, quote } : { path, line: newLine ?? 1, quote }
}

export interface Place {
  line: PatchLine
  /** The comment's own line is gone, and this is the nearest. */
  outdated: boolean
}

/** Where a comment belongs in a diff that may have changed since: on the nearest line that reads as its own did. */
export function placeOf(files: readonly PatchFile[], spot: Spot): Place | undefined {
  const lines = files.find(({ path }) => path === spot.path)?.lines ?? []
  const distance = ({ oldLine, newLine }: PatchLine): number =>
    Math.abs(((spot.removed ? (oldLine ?? newLine) : (newLine ?? oldLine)) ?? Infinity) - spot.line)
  const isOwn = (line: PatchLine): boolean =>
    (spot.removed ? line.kind === 'removed' : line.newLine !== undefined) &&
    (spot.quote === undefined ? distance(line) === 0 : line.text.slice(0, MAX_QUOTE_LENGTH) === spot.quote)
  const own = lines.filter(isOwn)
  const choice = own.length > 0 ? own : lines.filter((line) => distance(line) < Infinity)
  if (choice.length === 0) return undefined
  const line = choice.reduce((best, other) => (distance(other) <= distance(best) ? other : best))
  return { line, outdated: own.length === 0 }
}

/** The comment with the number that its line has now. */
export function followed<Comment extends Spot>(files: readonly PatchFile[], comment: Comment): Comment {
  const place = placeOf(files, comment)
  return place && !place.outdated ? { ...comment, ...spotOf(comment.path, place.line) } : comment
}
