import { diffArrays } from 'diff'
import { isRemark, type Piece, startsLine } from './piece'

// Past these, a list was rewritten rather than added to.
const MAX_EDITS = 2000
const MAX_COMPARISONS = 10_000

/** A child of the base, and what it became on one side. */
export type Pair = [base: Piece, side: Piece]

type Matcher = (base: readonly Piece[], side: readonly Piece[]) => Pair[]

/** Adds the pairs that `match` finds in each stretch between the known pairs. */
function refine(base: readonly Piece[], side: readonly Piece[], known: readonly Pair[], match: Matcher): Pair[] {
  const pairs: Pair[] = []
  let [from, sideFrom] = [0, 0]
  for (const pair of [...known, undefined]) {
    const [to, sideTo] = pair
      ? [base.indexOf(pair[0], from), side.indexOf(pair[1], sideFrom)]
      : [base.length, side.length]
    if (to > from && sideTo > sideFrom) pairs.push(...match(base.slice(from, to), side.slice(sideFrom, sideTo)))
    if (pair) pairs.push(pair)
    ;[from, sideFrom] = [to + 1, sideTo + 1]
  }
  return pairs
}

const unchanged: Matcher = (base, side) => {
  const pairs: Pair[] = []
  let [at, sideAt] = [0, 0]
  const texts = (pieces: readonly Piece[]): string[] => pieces.map(({ text }) => text)
  for (const { added, removed, count } of diffArrays(texts(base), texts(side), { maxEditLength: MAX_EDITS }) ?? []) {
    for (let index = 0; !added && !removed && index < count; index++) {
      const [was, is] = [base[at + index], side[sideAt + index]]
      if (was && is) pairs.push([was, is])
    }
    if (!added) at += count
    if (!removed) sideAt += count
  }
  return pairs
}

/** How many elements two sequences share at their starts, and how many more at their ends. */
export function sharedEnds<T>(a: ArrayLike<T>, b: ArrayLike<T>): [start: number, end: number] {
  const most = Math.min(a.length, b.length)
  let [start, end] = [0, 0]
  while (start < most && a[start] === b[start]) start++
  while (start + end < most && a[a.length - 1 - end] === b[b.length - 1 - end]) end++
  return [start, end]
}

function alike(namesOf: (piece: Piece) => string[]): Matcher {
  const likeness = (was: Piece, is: Piece): number => {
    const [start, end] = sharedEnds(was.text, is.text)
    return start + end + (namesOf(was).some((name) => namesOf(is).includes(name)) ? was.text.length : 0)
  }
  return (base, side) => {
    const pairs: Pair[] = []
    let rest = base.length * side.length > MAX_COMPARISONS ? [] : side
    for (const was of base) {
      const scored = rest.filter(({ type }) => type === was.type).map((is) => ({ is, score: likeness(was, is) }))
      const best = scored.toSorted((a, b) => b.score - a.score)[0]?.is
      if (!best) continue
      pairs.push([was, best])
      rest = rest.slice(rest.indexOf(best) + 1)
    }
    return pairs
  }
}

/** A remark stays with its code: with the line that it ends, or else with what follows it. New code may have the same. */
function besideTheirCode(source: string): Matcher {
  return (base, side) => {
    const isSame = (was: Piece | undefined, is: Piece | undefined): boolean => was?.text === is?.text
    const [first, sideFirst] = [base[0], side[0]]
    const ending: Pair[] =
      first && sideFirst && !startsLine(source, first) && isSame(first, sideFirst) ? [[first, sideFirst]] : []
    const above: Pair[] = []
    for (let back = 1; back <= Math.min(base.length, side.length) - ending.length; back++) {
      const [was, is] = [base.at(-back), side.at(-back)]
      if (!was || !is || !isSame(was, is)) break
      above.unshift([was, is])
    }
    return [...ending, ...above]
  }
}

/** Which children of a piece of the base live on in a side's version of it, in order. `source` is the base's text. */
export function align(source: string, [base, side]: Pair, namesOf: (piece: Piece) => string[]): Pair[] {
  const code = ({ children }: Piece): Piece[] => children.filter((one) => !isRemark(one))
  let pairs: Pair[] = []
  for (const match of [unchanged, alike(namesOf)]) pairs = refine(code(base), code(side), pairs, match)
  for (const match of [besideTheirCode(source), unchanged, alike(namesOf)])
    pairs = refine(base.children, side.children, pairs, match)
  return pairs
}
