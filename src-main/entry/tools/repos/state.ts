import { z } from 'zod'
import { parseQuery, QUERY_HELP } from '@shared/repo-query'
import type { RepoFacts } from '@shared/repos'
import { factsOf, fromStatuses } from '../../../projects/repos/statuses'
import type { FanOut, Scope } from '../../../projects/repos/fan-out'
import type { Answer, Tool } from '../tool'
import { errorOf, type ReposServices, reposTool } from './repos-tool'
import { timeout } from './arguments'

type Known = RepoFacts & { name: string; path: string; tags: readonly string[] }

/** Answers from the projects that could be read, and names the others. */
async function survey(fanOut: FanOut, scope: Scope, sumUp: (known: Known[]) => Answer['data']): Promise<Answer> {
  const outcomes = await fromStatuses(fanOut, scope, (status, { dir, call }) => factsOf(dir, status, call.signal))
  const known = scope.projects.flatMap(({ name, path, tags }, at) => {
    const facts = outcomes[at]?.fields
    return facts ? [{ name, path: path || '.', tags, ...facts }] : []
  })
  const failed = outcomes.filter(({ error }) => error !== undefined)
  const skipped = outcomes.filter((outcome) => outcome.skipped !== undefined)
  const error = errorOf(outcomes)
  const unread = {
    ...(error && { error }),
    ...(failed.length > 0 && { failed }),
    ...(skipped.length > 0 && { skipped }),
  }
  return { data: { ...unread, ...sumUp(known) }, isError: error !== undefined }
}

function entryOf({ last_commit: last, ...project }: Known): object {
  return { ...project, last_commit_at: last && new Date(last.at).toISOString() }
}

function countsOf(names: string[]): Record<string, number> {
  const counts = new Map<string, number>()
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1)
  return Object.fromEntries(counts)
}

export function stateTools(services: ReposServices): Tool[] {
  const { fanOut, atomicBatches } = services
  return [
    reposTool(services, {
      name: 'meta_query_repos',
      description: 'Find the projects whose state matches a query. modified_in goes by the time of the last commit.',
      effect: 'reads',
      withoutRoot: true,
      input: z.strictObject({ query: z.string().describe(QUERY_HELP), ...timeout }),
      summarize: (args) => args.query,
      run(args, scopeOf) {
        const matches = parseQuery(args.query)
        return survey(fanOut, scopeOf({}), (known) => {
          const projects = known.filter((project) => matches(project, Date.now())).map(entryOf)
          return { matches: projects.length, projects }
        })
      },
    }),
    reposTool(services, {
      name: 'meta_workspace_state',
      description:
        'The workspace at a glance: how many projects are dirty, ahead and behind, how many are on each branch and have each tag, and the state of each.',
      effect: 'reads',
      withoutRoot: true,
      input: z.strictObject(timeout),
      summarize: () => '',
      run(_, scopeOf) {
        const scope = scopeOf({})
        const interrupted = atomicBatches.interrupted().map(({ call, projects }) => ({ call, projects }))
        return survey(fanOut, scope, (known) => ({
          total_projects: scope.projects.length,
          dirty_projects: known.filter((project) => project.dirty).length,
          clean_projects: known.filter((project) => !project.dirty).length,
          ahead_of_remote: known.filter((project) => project.ahead > 0).length,
          behind_remote: known.filter((project) => project.behind > 0).length,
          projects_by_branch: countsOf(known.map((project) => project.branch ?? '(detached)')),
          projects_by_tag: countsOf(scope.projects.flatMap((project) => project.tags)),
          ...(interrupted.length > 0 && { interrupted_batches: interrupted }),
          projects: known.map(({ name, branch, dirty, ahead, behind }) => ({ name, branch, dirty, ahead, behind })),
        }))
      },
    }),
  ]
}
