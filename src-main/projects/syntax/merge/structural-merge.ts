import type { Join } from '@shared/joins'
import type { Language } from '../languages'
import { applyEdits, type Edit, lineAt, lineEdits, touch } from './edits'
import { changedGaps, type Gap } from './gaps'
import { joinGap } from './join'
import { meetings, type Place } from './meetings'
import { outlineOf } from './outline'
import { lineStart, pathTo } from './piece'
import { RULES } from './rules/languages'
import type { Rules } from './rules/rules'
import { addsOneName, holds, repeatsName, shiftsArgument } from './verify'

const BOM = '\ufeff'

export interface Texts {
  language: Language
  base: string
  /** The target's version, whose additions come first. */
  ours: string
  theirs: string
}

export interface Joined {
  text: string
  joins: Join[]
}

type Placed = Edit & { place?: Place }

/**
 * Merges two versions of a file that conflict only where both add things whose order does not matter. The syntax trees
 * say what was added there. All other changes are merged by lines, and must stay clear of each other and of those places.
 */
export async function mergeStructurally(texts: Texts): Promise<Joined | undefined> {
  const { language, base, ours, theirs } = texts
  if ([base, ours, theirs].every((text) => text.startsWith(BOM))) {
    const joined = await mergeStructurally({
      language,
      base: base.slice(1),
      ours: ours.slice(1),
      theirs: theirs.slice(1),
    })
    return joined && { ...joined, text: BOM + joined.text }
  }
  const rules = RULES[language]
  const [baseRoot, ourRoot, theirRoot] = await Promise.all(
    [base, ours, theirs].map((text) => outlineOf(language, text)),
  )
  if (!baseRoot || !ourRoot || !theirRoot) return undefined

  const places = meetings(rules, base, changedGaps(rules, baseRoot, ourRoot), changedGaps(rules, baseRoot, theirRoot))
  if (!places?.length || shiftsArgument(places) || addsOneName(rules, places)) return undefined
  const [joined, others] = [joinedPlaces(rules, base, places), otherEdits(texts, places)]
  if (!joined || !others) return undefined
  const edits: Placed[] = [...joined, ...others].toSorted(inTextOrder)
  const text = applyEdits(base, edits)

  const root = text === undefined ? undefined : await outlineOf(language, text)
  const added = places.flatMap((place) => [...(place.ours?.added ?? []), ...(place.theirs?.added ?? [])])
  if (!root || !added.every((one) => holds(root, one))) return undefined
  if (repeatsName(rules, root, [baseRoot, ourRoot, theirRoot])) return undefined
  return { text: root.text, joins: joinsIn(root.text, edits) }
}

function joinedPlaces(rules: Rules, base: string, places: readonly Place[]): Placed[] | undefined {
  const edits: Placed[] = []
  for (const place of places) {
    const { gap, ours, theirs } = place
    const text = ours && theirs ? joinGap(rules, base.slice(gap.start, gap.end), ours, theirs) : gap.text
    if (text === undefined) return undefined
    edits.push({ start: gap.start, end: gap.end, text, place })
  }
  return edits
}

/** All that the sides changed outside `places`. Nothing if any of it conflicts. */
function otherEdits(texts: Texts, places: readonly Place[]): Edit[] | undefined {
  const { base } = texts
  const [ours, theirs] = (['ours', 'theirs'] as const).map((side) => {
    const undoing = places
      .flatMap((place) => place[side] ?? [])
      .map(({ start, end, sideStart, text }) => ({
        start: sideStart,
        end: sideStart + text.length,
        text: base.slice(start, end),
      }))
    const rest = applyEdits(texts[side], undoing.toSorted(inTextOrder))
    return rest === undefined ? undefined : lineEdits(base, rest)
  })
  if (!ours || !theirs) return undefined
  const isSame = (a: Edit, b: Edit): boolean => a.start === b.start && a.end === b.end && a.text === b.text
  const theirOwn = theirs.filter((one) => !ours.some((other) => isSame(one, other)))
  if (theirOwn.some((one) => ours.some((other) => touch(one, other)))) return undefined
  const edits = [...ours, ...theirOwn]
  const taken = places.flatMap(({ lines }) => lines)
  return edits.some((edit) => taken.some((both) => both.every((lines) => touch(edit, lines)))) ? undefined : edits
}

/** Lists with no brackets can end or begin at one point. An inner list ends before an outer one, and begins after it. */
function inTextOrder(a: Placed, b: Placed): number {
  const nesting = ({ place, start }: Placed): number =>
    place ? pathTo(place.gap.list).length * (start === place.gap.list.end ? -1 : 1) : 0
  return a.start - b.start || a.end - b.end || nesting(a) - nesting(b)
}

/** With the indentation of its first line, if it starts that line. */
function addedText(gap: Gap | undefined): string {
  const [first, last] = [gap?.added[0]?.piece, gap?.added.at(-1)?.piece]
  const source = first && pathTo(first)[0]?.text
  if (!source || !last) return ''
  const indentation = source.slice(lineStart(source, first.start), first.start)
  return (indentation.trim() ? '' : indentation) + source.slice(first.start, last.end)
}

function joinsIn(result: string, edits: readonly Placed[]): Join[] {
  let shift = 0
  return edits.flatMap(({ start, end, text, place }) => {
    const at = start + shift + text.search(/[^\s,;]/)
    shift += text.length - (end - start)
    const [ours, theirs] = [addedText(place?.ours), addedText(place?.theirs)]
    return ours === theirs ? [] : [{ line: lineAt(result, at) + 1, ours, theirs }]
  })
}
