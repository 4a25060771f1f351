import { type Added, ENDS_LINE, type Gap, LEADS_ON } from './gaps'
import { isComment, isRemark, KEYWORDS_FOLLOW } from './piece'
import type { Rules } from './rules/rules'

// Each of these must be the last comment above its code, or the only one.
const DIRECTIVE = /^\/\*\*|^#!|@ts-|-(ignore|disable)|\bgo:/
// With the spaces before it. Each added line keeps its own.
const LINE_END = /[ \t\r]*\n/

function separatorIn(space: string): string {
  return /[,;]/.exec(space)?.[0] ?? ''
}

function withSeparator(space: string, separator: string): string {
  if (separatorIn(space) === separator) return space
  const bare = space.replace(/[,;]/, '')
  return separator + (bare || (separator && ' '))
}

function wantSamePlace(ours: Gap, theirs: Gap): boolean {
  const bothHave = (rank: number): boolean =>
    [ours, theirs].every(({ added }) => added.some((one) => one.rank === rank))
  const isDirective = ({ piece, rank }: Added): boolean => rank === LEADS_ON && DIRECTIVE.test(piece.text)
  return bothHave(ENDS_LINE) || (bothHave(LEADS_ON) && [...ours.added, ...theirs.added].some(isDirective))
}

/** The text of a gap that both sides changed, and that held `base`. Nothing if their additions cannot stand together. */
export function joinGap(rules: Rules, base: string, ours: Gap, theirs: Gap): string | undefined {
  if (ours.text === theirs.text) return ours.text
  if (ours.added.length === 0 || theirs.added.length === 0) {
    const weight = ({ added, text }: Gap): number => added.length * 2 + separatorIn(text).length
    return (weight(theirs) > weight(ours) ? theirs : ours).text
  }
  if (wantSamePlace(ours, theirs)) return undefined

  const isStar = ({ piece }: Added): boolean => piece.type === KEYWORDS_FOLLOW
  const theirOwn = theirs.added.filter((one) => !(isStar(one) && ours.added.some(isStar)))
  const all = [...ours.added, ...theirOwn].toSorted((a, b) => (a.rank === b.rank ? 0 : a.rank - b.rank))
  const firsts = [ours.added[0], theirs.added[0]]
  const needed = rules.separators.get(ours.list.type) ?? ''
  const lastCode = all.findLastIndex(({ piece }) => !isRemark(piece))
  const hasBreak = (space: string): boolean => space.includes('\n')

  const spaceBetween = (left: Added, right: Added): string => {
    // The space that the base had there says nothing about how a side sets its items apart.
    const space = firsts.includes(right) && right.before === base ? left.after : right.before
    if (hasBreak(space)) return space.replace(LINE_END, (other) => LINE_END.exec(left.after)?.[0] ?? other)
    if (isComment(right.piece)) return space
    // One side has given each item a line of its own.
    return [right.before, left.after, left.before].find((one) => hasBreak(one) && hasBreak(left.after)) ?? space
  }

  const pieces = all.map((left, index) => {
    const right = all[index + 1]
    const isOwnNeighbour = right?.piece.parent === left.piece.parent
    const space = !right || isOwnNeighbour ? left.after : spaceBetween(left, right)
    if (isRemark(left.piece)) return left.piece.text + (isOwnNeighbour ? space : withSeparator(space, ''))
    const borrowed = index < lastCode && (needed || (hasBreak(space) ? '' : separatorIn(space)))
    return left.piece.text + withSeparator(space, separatorIn(left.after) || borrowed || '')
  })
  const [head = '', ...heads] = [all[0], ...firsts].map((one) => one?.before ?? '')
  const joined = withSeparator(head, heads.map(separatorIn).find(Boolean) ?? '') + pieces.join('')

  // Where only the first side broke the list into lines, its way of closing the list holds.
  const [ourEnd = '', theirEnd = ''] = [ours, theirs].map(({ added }) => added.at(-1)?.after)
  const isReflowed =
    needed && hasBreak(ourEnd) && !hasBreak(base) && !hasBreak(theirs.text) && joined.endsWith(theirEnd)
  return isReflowed ? joined.slice(0, joined.length - theirEnd.length) + ourEnd : joined
}
