import { groupBy } from '@shared/group-by'
import { type Added, itemOf } from './gaps'
import type { Place } from './meetings'
import { allIn, child, isComment, membersOf, pathTo, type Piece } from './piece'
import type { Rules } from './rules/rules'

/** Whether the result has an added piece whole, at the depth where its side put it. A result that parses may not. */
export function holds(result: Piece, { piece }: Added): boolean {
  if (isComment(piece)) return true
  let found = [result]
  for (const { type } of pathTo(piece).slice(1))
    found = found.flatMap(({ children }) => children.filter((one) => one.type === type))
  return found.some(({ text }) => text === piece.text)
}

/** How often each name is repeated within a list, over all the lists of a file. */
function repeatsIn(rules: Rules, root: Piece): Map<string, number> {
  const repeats = new Map<string, number>()
  for (const { children } of allIn(root)) {
    const seen = new Set<string>()
    for (const name of children.length > 1 ? children.flatMap((one) => itemOf(rules, one)?.names ?? []) : []) {
      if (seen.has(name)) repeats.set(name, (repeats.get(name) ?? 0) + 1)
      seen.add(name)
    }
  }
  return repeats
}

/** Whether both sides added one name to one list, anywhere in the file. Repeats that a side has by itself do not count. */
export function repeatsName(rules: Rules, result: Piece, versions: [base: Piece, ours: Piece, theirs: Piece]): boolean {
  const repeats = repeatsIn(rules, result)
  const before = repeats.size > 0 ? versions.map((root) => repeatsIn(rules, root)) : []
  return [...repeats].some(([name, count]) => {
    const [base = 0, ours = 0, theirs = 0] = before.map((one) => one.get(name) ?? 0)
    return count > ours + theirs - base
  })
}

/** Whether both sides add one name where they meet. That is no new repeat if the base has it too, as with an overload. */
export function addsOneName(rules: Rules, places: readonly Place[]): boolean {
  const differing = places.filter(({ ours, theirs }) => ours?.text !== theirs?.text)
  return [...groupBy(differing, ({ gap }) => gap.list).values()].some((inList) => {
    const namesOf = (side: 'ours' | 'theirs'): string[] =>
      inList.flatMap((place) => place[side]?.added ?? []).flatMap(({ piece }) => itemOf(rules, piece)?.names ?? [])
    const ours = new Set(namesOf('ours'))
    return namesOf('theirs').some((name) => ours.has(name))
  })
}

/** The names by which a function is called: its own, that of the variable or key that holds it, or its class's. */
function calledAs(parameters: Piece): string[] {
  const owners = pathTo(parameters).toReversed()
  const [name, outer] = owners.flatMap((owner) => (child(owner, 'name') ?? child(owner, 'key'))?.text ?? [])
  return name === '__init__' || name === 'constructor' ? [name, outer ?? name, 'super'] : [name ?? '']
}

function isPassedByPlace({ piece }: Added): boolean {
  const [root, parameters] = [pathTo(piece)[0], piece.parent]
  if (!root || !parameters?.type.endsWith('parameters')) return false
  const before = membersOf(parameters).filter(
    ({ start, text }) => start < piece.start && !/^(self|cls|this)\b/.test(text),
  )
  if ([...before, piece].some(({ text }) => text.startsWith('*'))) return false
  const names = calledAs(parameters)
  return allIn(root).some((call) => {
    const callee = child(call, 'function') ?? child(call, 'constructor')
    const byPlace = membersOf(child(call, 'arguments')).filter(({ type }) => !/^(keyword|dictionary)_/.test(type))
    return (
      callee && byPlace.length > before.length && names.includes(callee.text.slice(callee.text.lastIndexOf('.') + 1))
    )
  })
}

/** Whether both sides add parameters to one function, and a call in the file gives one of them by its place. */
export function shiftsArgument(places: readonly Place[]): boolean {
  const grown = (side: 'ours' | 'theirs'): Piece[] =>
    places.flatMap((one) => (one[side]?.added.length ? one.gap.list : []))
  const [ours, theirs] = [new Set(grown('ours')), new Set(grown('theirs'))]
  return places
    .filter(({ gap }) => ours.has(gap.list) && theirs.has(gap.list))
    .some((place) => [...(place.ours?.added ?? []), ...(place.theirs?.added ?? [])].some(isPassedByPlace))
}
