import { Failure } from '@shared/failure'
import { parseQuery } from '@shared/repo-query'
import type { RepoRow } from '@shared/repos'

/** Text with a colon is a query; any other is part of a name. A query that is wrong so far hides nothing. */
export function filterRows(rows: readonly RepoRow[], text: string): { shown: readonly RepoRow[]; error?: Failure } {
  const part = text.trim().toLowerCase()
  if (!part.includes(':')) return { shown: rows.filter((row) => row.name.toLowerCase().includes(part)) }
  try {
    const matches = parseQuery(text)
    return { shown: rows.filter(({ facts, tags }) => facts && matches({ ...facts, tags }, Date.now())) }
  } catch (error) {
    if (error instanceof Failure) return { shown: rows, error }
    throw error
  }
}
