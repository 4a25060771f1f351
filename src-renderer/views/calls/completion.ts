import { FILTER_KEYS, type FilterKey, filterWords } from '@shared/call-filter'

export interface Completion {
  label: string
  /** The whole filter after this completion is chosen, and the caret's place in it. */
  filter: string
  caret: number
}

const MOST_COMPLETIONS = 12

/** What the word at the caret could become: a key, a value of its key, or both for a bare word. */
export function completionsAt(
  filter: string,
  caret: number,
  values: Partial<Record<FilterKey, readonly string[]>>,
): Completion[] {
  const word = filterWords(filter).find(({ start, end }) => start < caret && caret <= end)
  const { start = caret, end = caret, key = 'text', negated = false } = word ?? {}
  const from = start + Number(negated || filter.slice(start, end) === '-')
  const typed = filter.slice(from, end)
  const replace = (at: number, label: string, text: string): Completion => ({
    label,
    filter: filter.slice(0, at) + text + filter.slice(end).replace(/^ /, text.endsWith(' ') ? '' : ' '),
    caret: at + text.length,
  })
  const like = (of: FilterKey, part: string): string[] => {
    const wanted = part.replaceAll('"', '').toLowerCase()
    const begins = (value: string): number => Number(value.toLowerCase().startsWith(wanted))
    return (values[of] ?? [])
      .filter((value) => value.toLowerCase().includes(wanted))
      .sort((a, b) => begins(b) - begins(a))
  }
  const quoted = (value: string): string => (/[\s,]/.test(value) ? `"${value}"` : value)

  if (key !== 'text') {
    const at = from + Math.max(key.length, typed.lastIndexOf(',')) + 1
    return like(key, filter.slice(at, end))
      .slice(0, MOST_COMPLETIONS)
      .map((value) => replace(at, `${key}:${value}`, `${quoted(value)} `))
  }
  const keys = FILTER_KEYS.filter((name) => name.startsWith(typed.toLowerCase()))
  const pairs = typed === '' ? [] : FILTER_KEYS.flatMap((name) => like(name, typed).map((value) => ({ name, value })))
  return [
    ...keys.map((name) => replace(from, `${name}:`, `${name}:`)),
    ...pairs.map(({ name, value }) => replace(from, `${name}:${value}`, `${name}:${quoted(value)} `)),
  ].slice(0, MOST_COMPLETIONS)
}
