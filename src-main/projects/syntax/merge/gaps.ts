import { align, type Pair } from './align'
import { DOC_LINE, isComment, isRemark, KEYWORDS_FOLLOW, membersOf, type Piece } from './piece'
import { EARLY, type Item, type Rules, USUAL } from './rules/rules'

/** The rank of a comment at the end of the line before the gap. */
export const ENDS_LINE = -Infinity
/** The rank of a comment on what follows the gap. */
export const LEADS_ON = Infinity

/** A piece that a side added, with the white space and separators on either side of it. */
export interface Added {
  piece: Piece
  before: string
  after: string
  rank: number
}

/** What a side put between two neighbours of the base, which it kept. */
export interface Gap {
  /** The base's piece whose children they are. */
  list: Piece
  start: number
  end: number
  /** The side's text in place of the base's, and where it starts in the side. */
  text: string
  sideStart: number
  /** None if only white space or a separator changed. */
  added: Added[]
  /** All that was added can stand in any order with other additions. */
  isFree: boolean
}

export function itemOf(rules: Rules, piece: Piece): Item | undefined {
  if (piece.type === DOC_LINE) return { names: [] }
  return piece.isNamed && piece.parent && !isRemark(piece) ? rules.itemOf(piece, piece.parent) : undefined
}

function isFree(rules: Rules, piece: Piece): boolean {
  const item = itemOf(rules, piece)
  if (!item?.isAssignment) return item !== undefined
  const isSameName = (other: Piece): boolean => itemOf(rules, other)?.names[0] === item.names[0]
  return !piece.parent?.children.some((other) => other !== piece && isSameName(other))
}

function hasBlankLine(space: string): boolean {
  return /\n\s*\n/.test(space)
}

/** Ranks never fall within one side's additions, so those keep their order. A remark has the rank of its code. */
function ranked(rules: Rules, added: Omit<Added, 'rank'>[], previous?: Piece, next?: Piece): Added[] {
  const isApart = ({ piece, after }: Omit<Added, 'rank'>): boolean => !isRemark(piece) || hasBlankLine(after)
  const leadsOnFrom = next?.isNamed ? added.findLastIndex(isApart) + 1 : added.length
  let rank = ENDS_LINE
  return added.map((one, index) => {
    const endsLine = isComment(one.piece) && (previous ?? added[index - 1]) && !one.before.includes('\n')
    if (endsLine) return { ...one, rank }
    const code = added.find(({ piece }, at) => at >= index && !isRemark(piece))?.piece
    const own = code ? (itemOf(rules, code)?.rank ?? USUAL) : Math.max(rank, EARLY)
    rank = index >= leadsOnFrom ? LEADS_ON : Math.max(rank, own)
    return { ...one, rank }
  })
}

/** The gaps that a side changed, in the order of the text. What it removed or rewrote is not among them. */
export function changedGaps(rules: Rules, baseRoot: Piece, sideRoot: Piece): Gap[] {
  const gaps: Gap[] = []
  const names = new Map<Piece, string[]>()
  const namesOf = (piece: Piece): string[] => {
    if (!names.has(piece)) names.set(piece, itemOf(rules, piece)?.names ?? [])
    return names.get(piece) ?? []
  }

  const note = ([list, side]: Pair, previous: Pair | undefined, next: Pair | undefined, pieces: Piece[]): void => {
    const [start, end] = [previous?.[0].end ?? list.start, next?.[0].start ?? list.end]
    const [sideStart, sideEnd] = [previous?.[1].end ?? side.start, next?.[1].start ?? side.end]
    const text = sideRoot.text.slice(sideStart, sideEnd)
    if (text === baseRoot.text.slice(start, end)) return
    const spaced = pieces.map((piece, index) => ({
      piece,
      before: sideRoot.text.slice(pieces[index - 1]?.end ?? sideStart, piece.start),
      after: sideRoot.text.slice(piece.end, pieces[index + 1]?.start ?? sideEnd),
    }))
    const added = ranked(rules, spaced, previous?.[1], next?.[1])
    // A decorator on what was there already changes that.
    const fits = ({ piece, rank }: Added): boolean =>
      isRemark(piece) ? isComment(piece) || rank !== LEADS_ON : isFree(rules, piece)
    // So does a `*` before a parameter that was there.
    const isStarred = (): boolean =>
      pieces.some(({ type }) => type === KEYWORDS_FOLLOW) &&
      membersOf(list).some((one) => one.start >= end && !one.text.startsWith('**'))
    gaps.push({ list, start, end, text, sideStart, added, isFree: added.every(fits) && !isStarred() })
  }

  const compare = (both: Pair): void => {
    const [base, side] = both
    if (base.text === side.text || base.type !== side.type) return
    if (base.parent && (base.children.length === 0 || side.children.length === 0)) return
    let [at, sideAt] = [0, 0]
    let previous: Pair | undefined
    for (const next of [...align(baseRoot.text, both, namesOf), undefined]) {
      const to = next ? base.children.indexOf(next[0], at) : base.children.length
      const sideTo = next ? side.children.indexOf(next[1], sideAt) : side.children.length
      if (to === at) note(both, previous, next, side.children.slice(sideAt, sideTo))
      if (next) compare(next)
      ;[at, sideAt, previous] = [to + 1, sideTo + 1, next]
    }
  }

  compare([baseRoot, sideRoot])
  return gaps
}
