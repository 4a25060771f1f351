import { z } from 'zod'
import { type Connection, type Dialect, Refusal } from './connection'
import type { Forge } from './forge'
import * as shapes from './shapes'

export const GITEA: Dialect = {
  name: 'Gitea',
  headers: (token) => ({ authorization: `token ${token}`, accept: 'application/json' }),
  page: { limit: 50 },
  writeGapMs: 0,
}

const statuses = z
  .object({ statuses: z.array(shapes.rawStatus.extend({ status: z.string() })).nullish() })
  .transform((page) => page.statuses?.map((status) => shapes.statusOf(status, status.status)) ?? [])
const review = shapes.rawReview.extend({ comments_count: z.number() })
// A position is a line of the new file, or 0 for a comment on a line of the old file.
const lineComment = shapes.rawComment
  .extend({ path: shapes.text, position: z.number(), original_position: z.number() })
  .transform((raw) => ({
    ...shapes.commentOf('line', raw),
    path: raw.path,
    line: raw.position || raw.original_position,
  }))

export function gitea(api: Connection): Forge {
  return {
    async open({ branch, ...rest }) {
      try {
        return await api.ask(shapes.pull, 'POST /pulls', { ...rest, head: branch })
      } catch (error) {
        if (!(error instanceof Refusal) || error.status !== 409) throw error
        const open = await api.list(z.array(shapes.rawPull), 'GET /pulls', { state: 'open' })
        // A fork may have a branch of the same name.
        const known = open.find(({ head, base }) => head.ref === branch && head.repo?.id === base.repo?.id)
        if (known) return shapes.pullOf(known)
        throw error
      }
    },
    read: (number) => api.ask(shapes.pull, 'GET /pulls/{number}', { number }),
    edit: (number, change) => api.ask(shapes.pull, 'PATCH /pulls/{number}', { number, ...change }),
    checks: (commit) => api.list(statuses, 'GET /commits/{commit}/status', { commit }),
    async comments(number) {
      // Only the reviews come in pages.
      const general = await api.ask(z.array(shapes.rawComment), 'GET /issues/{number}/comments', { number })
      const reviews = await api.list(z.array(review), 'GET /pulls/{number}/reviews', { number })
      const all = general.map((raw) => shapes.commentOf('comment', raw))
      for (const one of reviews.filter(shapes.isSubmitted)) {
        all.push(...shapes.reviewOf(one))
        const route = 'GET /pulls/{number}/reviews/{review}/comments'
        if (one.comments_count > 0)
          all.push(...(await api.ask(z.array(lineComment), route, { number, review: one.id })))
      }
      return all
    },
    merge: (number, method, head) =>
      api.attempt('POST /pulls/{number}/merge', { number, Do: method, head_commit_id: head }),
    issue: (number) => api.ask(shapes.issue, 'GET /issues/{number}', { number }),
  }
}
