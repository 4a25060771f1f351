/** A run of the first `size` changesets of a line. With `without`, the one at that index is left out. */
export interface RunPlan {
  size: number
  without?: number
}

/**
 * The runs to start for a line of `length` changesets, the most useful first. `failing` is the size of the shortest run
 * that has failed, so the culprit is among that many.
 */
export function nextRuns(
  length: number,
  failing: number | undefined,
  begun: readonly RunPlan[],
  room: number,
): RunPlan[] {
  const sizes = begun.flatMap(({ size, without }) => (without === undefined ? [size] : []))
  if (failing === undefined) return room > 0 && !sizes.includes(length) ? [{ size: length }] : []
  const splits = split(failing, sizes, room).map((size) => ({ size }))
  // Once the culprit is known, the run that left it out has already checked all that waits behind it.
  const suspects = Array.from({ length: Math.min(failing, length - 1) }, (_, index) => index).toReversed()
  const untried = suspects.filter((index) => !begun.some(({ without }) => without === index))
  return [...splits, ...untried.map((without) => ({ size: length, without }))].slice(0, Math.max(0, room))
}

/** Up to `count` new sizes below `end`, each in the middle of the widest gap that is left. The smallest comes first. */
function split(end: number, sizes: readonly number[], count: number): number[] {
  const marks = [0, ...sizes.filter((size) => size < end), end].toSorted((a, b) => a - b)
  for (let left = count; left > 0; left--) {
    const gaps = marks.slice(1).map((mark, index) => mark - (marks[index] ?? 0))
    const widest = Math.max(...gaps)
    if (widest <= 1) break
    const index = gaps.indexOf(widest)
    marks.splice(index + 1, 0, (marks[index] ?? 0) + (widest >> 1))
  }
  return marks.slice(1, -1).filter((mark) => !sizes.includes(mark))
}
