import type { ErrorInfo } from '@shared/failure'
import { type ProjectOutcome, succeeded, summaryOf } from '../../../projects/repos/outcome'
import type { Answer } from '../tool'

// The first few say what went wrong; `results` has them all.
const MAX_NAMED_FAILURES = 3

/** The answer of a tool that acts per project. */
export function perProject(outcomes: readonly ProjectOutcome[]): Answer {
  const summary = summaryOf(outcomes)
  const results = outcomes.map((outcome) => {
    const { project, fields, ...reasons } = outcome
    return { project, success: succeeded(outcome), ...reasons, ...fields }
  })
  const error = errorOf(outcomes)
  const headline =
    summary.total === 0
      ? 'No project was selected, so nothing was done. meta_list_projects shows the projects and their tags.'
      : undefined
  return { data: { ...(error && { error }), summary, results }, isError: error !== undefined, headline }
}

/** Set when projects failed and none succeeded. */
export function errorOf(outcomes: readonly ProjectOutcome<unknown>[]): ErrorInfo | undefined {
  const failed = outcomes.filter(({ error }) => error !== undefined)
  if (failed.length === 0 || outcomes.some(succeeded)) return undefined
  const named = failed
    .slice(0, MAX_NAMED_FAILURES)
    .map(({ project, error = '' }) => `In "${project}": ${error.replace(/\.?$/, '.')}`)
  if (failed.length > named.length) named.push(`And ${failed.length - named.length} more.`)
  return { code: 'projects_failed', message: `No project succeeded. ${named.join(' ')}` }
}
