import { groupBy } from '@shared/group-by'
import { type Lines, linesChanged, touch } from './edits'
import type { Gap } from './gaps'
import { pathTo } from './piece'
import type { Rules } from './rules/rules'

/** A gap of the base, with what either side made of it. */
export interface Place {
  gap: Gap
  ours?: Gap
  theirs?: Gap
  /** The lines that each side's version changes, at their first and last possible place. */
  lines: [first: Lines, last: Lines][]
}

const SIDES = ['ours', 'theirs'] as const
// Each place is compared with every other.
const MAX_PLACES = 2000

function placesOf(base: string, ours: readonly Gap[], theirs: readonly Gap[]): Place[] {
  const own = new Set(ours)
  const keyOf = ({ list, start, end }: Gap): string => `${start} ${end} ${pathTo(list).length}`
  return [...groupBy([...ours, ...theirs], keyOf).values()].flatMap((gaps) =>
    gaps.slice(0, 1).map((gap) => ({
      gap,
      ours: gaps.find((one) => own.has(one)),
      theirs: gaps.find((one) => !own.has(one)),
      lines: gaps.map((one) => linesChanged(base, one)),
    })),
  )
}

function areNear(a: Place, b: Place): boolean {
  const spans = ({ lines }: Place): Lines[] => lines.map(([first, last]) => ({ from: first.from, to: last.to }))
  return spans(a).some((one) => spans(b).some((other) => touch(one, other)))
}

function adds(gap: Gap | undefined): boolean {
  return gap !== undefined && gap.added.length > 0
}

function isAlike({ ours, theirs }: Place): boolean {
  return ours?.text === theirs?.text
}

/** A formatter lays a list out anew when it grows: it breaks it into lines, or lines up the columns of its items. */
function isLayoutOf(rules: Rules, base: string, layout: Gap, { list }: Gap): boolean {
  if (layout.list === list && rules.separators.has(list.type)) return true
  const isPadding = [base.slice(layout.start, layout.end), layout.text].every((space) => /^[ \t]+$/.test(space))
  return isPadding && list.parent !== undefined && (layout.list === list || layout.list.parent === list)
}

/**
 * The places where both sides' additions are on the same or neighbouring lines, with the layout that came with them.
 * Nothing if both put something whose order matters at one place.
 */
export function meetings(
  rules: Rules,
  base: string,
  ours: readonly Gap[],
  theirs: readonly Gap[],
): Place[] | undefined {
  if (ours.length + theirs.length > MAX_PLACES) return undefined
  const places = placesOf(base, ours, theirs)
  const isFree = (place: Place): boolean => SIDES.every((side) => place[side]?.isFree ?? true)
  const isContested = (place: Place): boolean =>
    adds(place.ours) && adds(place.theirs) && !isAlike(place) && !isFree(place)
  if (places.some(isContested)) return undefined

  const free = places.filter(isFree)
  const additions = free.filter((place) => adds(place.ours) || adds(place.theirs))
  const differing = additions.filter((place) => !isAlike(place))
  const met = new Set(
    differing.filter((one) => adds(one.ours) && differing.some((other) => adds(other.theirs) && areNear(one, other))),
  )
  // A set's loop also visits what is added during it.
  for (const place of met) {
    const isLayout = (other: Place): boolean =>
      SIDES.some((side) => {
        const layout = other[side]
        return layout && !adds(layout) && adds(place[side]) && isLayoutOf(rules, base, layout, place.gap)
      })
    for (const other of additions) if (areNear(place, other)) met.add(other)
    for (const other of free) if (isLayout(other)) met.add(other)
  }
  return [...met]
}
