import type { FilterKey, FilterTerm } from '@shared/call-filter'
import type { SqlValue } from '../store/database'

export interface Condition {
  sql: string
  values: SqlValue[]
}

// Each takes its values as one JSON list, so that the kinds of statement stay few.
const HOLDS: Record<FilterKey, (list: string) => string> = {
  agent: (list) => `agent IN ${list}`,
  tool: (list) => `tool IN ${list}`,
  status: (list) => `status IN ${list} OR outcome IN ${list}`,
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
  const values = terms.map((term) =>
    term.key === 'text' ? term.values.join('').toLowerCase() : JSON.stringify(term.values),
  )
  return { sql: parts.join(' AND '), values }
}
