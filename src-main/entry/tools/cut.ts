import { isJsonObject, type JsonObject } from '@shared/calls'
import { gapBytes, gapLine } from '../../base/process/kept-output'

// Lists lose items before any text gets shorter than this.
const SHORTEST_TEXT = 240
const LONGEST_TEXT = 32 << 10
const LONGEST_LIST = 8 << 10

export interface Limits {
  /** The most characters that a string keeps. */
  text: number
  /** The most items that a list keeps. */
  items: number
}

/** The most generous limits that `fits` accepts, or the tightest if it accepts none. */
export function widestLimits(fits: (limits: Limits) => boolean): Limits {
  const wholeLists = (text: number): Limits => ({ text, items: LONGEST_LIST })
  const shortTexts = (items: number): Limits => ({ text: SHORTEST_TEXT, items })
  if (fits(wholeLists(SHORTEST_TEXT))) {
    return wholeLists(largest(SHORTEST_TEXT, LONGEST_TEXT, (text) => fits(wholeLists(text))))
  }
  return shortTexts(largest(0, LONGEST_LIST, (items) => fits(shortTexts(items))))
}

/** A binary search that is content with coming within a few percent. */
function largest(low: number, high: number, accepts: (value: number) => boolean): number {
  while (high - low > Math.max(1, low / 32)) {
    const middle = Math.ceil(Math.sqrt(Math.max(low, 0.5) * high))
    const probe = Math.min(middle, high - 1)
    if (accepts(probe)) low = probe
    else high = probe
  }
  return low
}

/** `at`, or one less if it lies inside a surrogate pair. */
export function wholeCharacter(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at
}

export function headAndTail(text: string, length: number): string {
  if (text.length <= length) return text
  const from = wholeCharacter(text, length >> 1)
  const to = wholeCharacter(text, text.length - (length >> 1))
  const middle = text.slice(from, to)
  return text.slice(0, from) + gapLine(Buffer.byteLength(middle) + gapBytes(middle)) + text.slice(to)
}

/** A shortened copy. Each object that lost something says `truncated`, and how many items a list lost. */
export function cutFields(fields: JsonObject, limits: Limits): JsonObject {
  const cut: JsonObject = {}
  for (const [key, value] of Object.entries(fields)) {
    cut[key] = cutValue(value, limits)
    if (Array.isArray(value) && value.length > limits.items) cut[`${key}_left_out`] = value.length - limits.items
  }
  const isLong = (value: unknown): boolean =>
    typeof value === 'string' ? value.length > limits.text : Array.isArray(value) && value.length > limits.items
  if (Object.values(fields).some(isLong)) cut.truncated = true
  return cut
}

function cutValue(value: unknown, limits: Limits): unknown {
  if (typeof value === 'string') return headAndTail(value, limits.text)
  if (Array.isArray(value)) return keptItems(value, limits.items).map((item) => cutValue(item, limits))
  return isJsonObject(value) ? cutFields(value, limits) : value
}

/** Failed entries are the last to go. What is kept stays in its order. */
function keptItems(items: unknown[], count: number): unknown[] {
  if (items.length <= count) return items
  let roomForOthers = count - items.filter(hasFailed).length
  return items.filter((item) => hasFailed(item) || roomForOthers-- > 0).slice(0, count)
}

export function hasFailed(entry: unknown): boolean {
  return isJsonObject(entry) && entry.success === false && !entry.skipped
}
