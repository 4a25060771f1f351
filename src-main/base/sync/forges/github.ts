import type { ForgeCheck } from '@shared/pull-requests'
import { z } from 'zod'
import { type Connection, type Dialect, Refusal } from './connection'
import type { Forge } from './forge'
import * as shapes from './shapes'

export const GITHUB: Dialect = {
  name: 'GitHub',
  headers: (token) => ({
    authorization: `Bearer ${token}`,
    accept: 'application/vnd.github+json',
    'x-github-api-version': '2022-11-28',
  }),
  page: { per_page: 100 },
  // GitHub asks for this, and counts faster writes against a second rate limit.
  writeGapMs: 1000,
}

const HARMLESS = ['success', 'neutral', 'skipped']
const UNREADABLE: ForgeCheck = { name: 'Check runs', state: 'unknown', summary: 'The token may not read them.' }

const checkRun = z
  .object({
    name: shapes.text,
    conclusion: z.string().nullish(),
    html_url: shapes.link,
    output: z.object({ title: shapes.text, summary: shapes.text }).optional(),
  })
  .transform(({ name, conclusion, html_url, output }): ForgeCheck => {
    const state = !conclusion ? 'pending' : HARMLESS.includes(conclusion) ? 'passed' : 'failed'
    const summary = [output?.title, output?.summary].filter(Boolean).join('\n')
    return {
      name,
      state,
      summary: summary || (state === 'failed' ? `It ended as ${conclusion}.` : undefined),
      url: html_url,
    }
  })
const checkRuns = z.object({ check_runs: z.array(checkRun) }).transform((page) => page.check_runs)
const statuses = z
  .object({ statuses: z.array(shapes.rawStatus.extend({ state: z.string() })) })
  .transform((page) => page.statuses.map((status) => shapes.statusOf(status, status.state)))
const lineComment = shapes.rawComment
  .extend({ path: shapes.text, line: z.number().nullish(), original_line: z.number().nullish() })
  .transform((raw) => ({
    ...shapes.commentOf('line', raw),
    path: raw.path,
    line: raw.line ?? raw.original_line ?? undefined,
  }))

/** The address of the API that belongs to a site: github.com, a tenant of ghe.com, or an Enterprise Server. */
export function githubApi(site: URL): string {
  return isHostedGithub(site) ? `https://api.${site.hostname}` : `${site.href.replace(/\/$/, '')}/api/v3`
}

export function isHostedGithub({ hostname }: URL): boolean {
  return hostname === 'github.com' || hostname.endsWith('.ghe.com')
}

export function github(api: Connection): Forge {
  return {
    async open({ branch, ...rest }) {
      try {
        return await api.ask(shapes.pull, 'POST /pulls', { ...rest, head: branch })
      } catch (error) {
        if (!(error instanceof Refusal) || error.status !== 422) throw error
        const [known] = await api.list(z.array(shapes.pull), 'GET /pulls', { head: `${api.access.owner}:${branch}` })
        if (known) return known
        throw error
      }
    },
    read: (number) => api.ask(shapes.pull, 'GET /pulls/{number}', { number }),
    edit: (number, change) => api.ask(shapes.pull, 'PATCH /pulls/{number}', { number, ...change }),
    async checks(commit) {
      // Actions and apps report check runs, and other services statuses. Not every kind of token can read the former.
      const runs = await api
        .list(checkRuns, 'GET /commits/{commit}/check-runs', { commit }, { optional: true })
        .catch((error: unknown) => {
          if (error instanceof Refusal && error.status === 403) return [UNREADABLE]
          throw error
        })
      return [...runs, ...(await api.list(statuses, 'GET /commits/{commit}/status', { commit }))]
    },
    async comments(number) {
      const general = await api.list(z.array(shapes.rawComment), 'GET /issues/{number}/comments', { number })
      const reviews = await api.list(z.array(shapes.rawReview), 'GET /pulls/{number}/reviews', { number })
      return [
        ...general.map((raw) => shapes.commentOf('comment', raw)),
        ...reviews.filter(shapes.isSubmitted).flatMap(shapes.reviewOf),
        ...(await api.list(z.array(lineComment), 'GET /pulls/{number}/comments', { number })),
      ]
    },
    merge: (number, method, head) =>
      api.attempt('PUT /pulls/{number}/merge', { number, merge_method: method, sha: head }),
    issue: (number) => api.ask(shapes.issue, 'GET /issues/{number}', { number }),
  }
}
