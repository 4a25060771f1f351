import { type FilterKey, type FilterTerm, LIVE } from '@shared/call-filter'
import type { SqlValue } from '../store/database'

export interface Condition {
  sql: string
  values: SqlValue[]
}

const IS_LIVE = "status IN ('waiting', 'running')"

// Each takes its values as one JSON list, so that the kinds of statement stay few.
const HOLDS: Record<FilterKey, (list: string) => string> = {
  agent: (list) => `agent IN ${list}`,
  tool: (list) => `tool IN ${list}`,
  status: (list) => `status IN ${list} OR outcome IN ${list} OR (${IS_LIVE} AND '${LIVE}' IN ${list})`,
  project: (list) => `projects <> '[]' AND EXISTS (SELECT 1 FROM json_each(projects) WHERE value IN ${list})`,
  text: (word) => `instr(search, ${word}) > 0`,
}

/** `matchesFilter` as a condition on the table of calls. Its parameters are numbered from 1. */
export function conditionOf(terms: readonly FilterTerm[]): Condition | undefined {
  if (terms.length === 0) return undefined
  const parts = terms.map(({ key, negated }, index) => {
    const parameter = key === 'text' ? `?${index + 1}` : `(SELECT value FROM json_each(?${index + 1}))`
    return `${negated ? 'NOT ' : ''}(${HOLDS[key](parameter)})`
  })
  // Said on its own, this lets the index of live calls serve. The window asks for them every second.
  if (terms.some(({ key, values, negated }) => key === 'status' && !negated && values.join() === LIVE))
    parts.push(IS_LIVE)
  const values = terms.map((term) =>
    term.key === 'text' ? term.values.join('').toLowerCase() : JSON.stringify(term.values),
  )
  return { sql: parts.join(' AND '), values }
}
