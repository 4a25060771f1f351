import { type CallRow, isLive } from './calls'

export const FILTER_KEYS = ['agent', 'tool', 'status', 'project', 'text'] as const
export type FilterKey = (typeof FILTER_KEYS)[number]

/** A status for calls that have not ended. `waiting` would also find those that answered that their changeset waits. */
export const LIVE = 'live'

/** `agent:ada,bo` holds for either value, and `-agent:ada,bo` for neither. A bare word has the key `text`. */
export interface FilterTerm {
  key: FilterKey
  values: string[]
  negated: boolean
}

/** A word as it was typed, with its place in the filter, for completion. */
export interface FilterWord extends FilterTerm {
  start: number
  end: number
}

// A quote that is still open runs to the end, because the filter is read while it is being typed.
const WORD = /(?:"[^"]*"?|[^\s"])+/g
const LISTED_VALUE = /(?:"[^"]*"?|[^,"])+/g

export function filterWords(filter: string): FilterWord[] {
  return [...filter.matchAll(WORD)].map(({ 0: word, index: start }) => {
    const negated = word.length > 1 && word.startsWith('-')
    const body = negated ? word.slice(1) : word
    const named = FILTER_KEYS.find((key) => body.toLowerCase().startsWith(`${key}:`))
    const rest = named ? body.slice(named.length + 1) : body
    const key = named ?? 'text'
    const quoted = key === 'text' ? [rest] : (rest.match(LISTED_VALUE) ?? [])
    const values = quoted.map((value) => value.replaceAll('"', '')).filter(Boolean)
    return { key, values, negated, start, end: start + word.length }
  })
}

/** A call must meet every term. A key with no value yet is no condition. */
export function parseCallFilter(filter: string): FilterTerm[] {
  return filterWords(filter)
    .filter((word) => word.values.length > 0)
    .map(({ key, values, negated }) => ({ key, values, negated }))
}

/** As SQLite's `lower`, which knows only ASCII. */
function lower(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())
}

/** What a term's values stand for, in lower case. A status may be written as the window shows it. */
export function wantedBy({ key, values }: FilterTerm): string[] {
  if (key === 'text') return values.map((value) => value.toLowerCase())
  if (key !== 'status') return values.map(lower)
  const statuses = values.map((value) => lower(value).replaceAll(' ', '_'))
  return statuses.includes('failed') ? [...statuses, 'error'] : statuses
}

/** What free text is looked for in. */
export function searchTextOf(call: CallRow): string {
  return [call.id, call.agent, call.tool, call.summary, call.outcome, call.error?.message].join('\n').toLowerCase()
}

/** The journal's own rule, for rows that arrive live. */
export function matchesFilter(call: CallRow, terms: readonly FilterTerm[]): boolean {
  return terms.every((term) => wantedBy(term).some((value) => holds(call, term.key, value)) !== term.negated)
}

function holds(call: CallRow, key: FilterKey, value: string): boolean {
  if (key === 'text') return searchTextOf(call).includes(value)
  if (key === 'project') return call.projects.some((project) => lower(project) === value)
  if (key === 'status' && value === LIVE) return isLive(call.status)
  return lower(call[key]) === value || (key === 'status' && call.outcome === value)
}
