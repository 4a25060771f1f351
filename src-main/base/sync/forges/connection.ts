import { setTimeout as pause } from 'node:timers/promises'
import { request } from '@octokit/request'
import { RequestError } from '@octokit/request-error'
import { Failure, messageOf } from '@shared/failure'
import { withoutTokens } from '@shared/token-shape'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { z } from 'zod'
import { AUTH_FAILED } from '../transfers'

const RATE_LIMITED = 'rate_limited'
const FORGE_UNREACHABLE = 'forge_unreachable'
const FORGE_REFUSED = 'forge_refused'
// GitHub itself gives up on a request after 10 s.
const PATIENCE_MS = 15_000
const MAX_PAGES = 20
const CACHED_CHARACTERS = 8 << 20
const MAX_WORDS_LENGTH = 500
const MINUTE_MS = 60_000
const LONGEST_BACKOFF_MS = 60 * MINUTE_MS

type Parameters = Record<string, string | number | undefined>
type Headers = Record<string, string | number | undefined>
interface Reply {
  headers: Headers
  data: unknown
}

/** What differs between forges on the level of HTTP. */
export interface Dialect {
  /** As people call it. */
  name: string
  headers(token: string): Record<string, string>
  /** Asks for the largest page. */
  page: Parameters
  /** The time to leave between two writes. */
  writeGapMs: number
}

export interface Access {
  api: string
  owner: string
  repo: string
  /** Rejects with `auth_failed` if there is none. */
  findToken(): Promise<string>
  /** What to do about a refused token. */
  tokenHint: string
  signal: AbortSignal
  patienceMs?: number
}

/** The forge has understood a request, and turned it down. */
export class Refusal extends Failure {
  constructor(
    readonly status: number,
    message: string,
    hint?: string,
  ) {
    super(FORGE_REFUSED, message, { hint })
  }
}

/** Requests about one repository: one at a time, conditional where possible, and none while the forge wants none. */
export class Connection {
  readonly #inTurn = pLimit(1)
  readonly #replies = new LRUCache<string, Reply>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (reply) => JSON.stringify(reply).length,
  })
  #token: string | undefined
  #refused: Failure | undefined
  #quietUntil = 0
  #limitsInARow = 0
  #wroteAt = 0

  constructor(
    private readonly dialect: Dialect,
    readonly access: Access,
  ) {}

  /** Looks for the token anew, and lets a refused token have another try. */
  renew(): void {
    this.#token = this.#refused = undefined
  }

  /** `route` is a method and a path below the repository, such as `GET /pulls/{number}`. A 403 is a refused token. */
  async ask<T>(schema: z.ZodType<T>, route: string, parameters: Parameters): Promise<T> {
    return this.#parse(schema, (await this.#send(route, parameters, false)).data)
  }

  /** For what a token with too few rights can do without: a 403 is only a `Refusal`. */
  async attempt(route: string, parameters: Parameters): Promise<void> {
    await this.#send(route, parameters, true)
  }

  /** All pages of a list. They are asked for by number, so that no `Link` header can lead the token elsewhere. */
  async list<T>(
    schema: z.ZodType<T[]>,
    route: string,
    parameters: Parameters,
    { optional = false } = {},
  ): Promise<T[]> {
    const all: T[] = []
    for (let page = 1; page <= MAX_PAGES; page++) {
      const { headers, data } = await this.#send(route, { ...parameters, ...this.dialect.page, page }, optional)
      const items = this.#parse(schema, data)
      all.push(...items)
      const hasMore = String(headers.link).includes('rel="next"') || Number(headers['x-total-count']) > all.length
      if (!hasMore || items.length === 0) break
    }
    return all
  }

  #parse<T>(schema: z.ZodType<T>, data: unknown): T {
    const parsed = schema.safeParse(data)
    if (parsed.success) return parsed.data
    throw new Failure(FORGE_UNREACHABLE, `${this.access.api} did not answer as ${this.dialect.name} does.`, {
      hint: 'Its answer may have been cut off. If this lasts, look at "forge" and "forge_url" in swarmdeck.yaml.',
    })
  }

  #send(route: string, parameters: Parameters, optional: boolean): Promise<Reply> {
    return this.#inTurn(async () => {
      const { api, owner, repo, signal: closing, patienceMs = PATIENCE_MS } = this.access
      if (this.#refused) throw this.#refused
      if (Date.now() < this.#quietUntil) throw this.#rateLimited()
      const token = (this.#token ??= await this.access.findToken())
      const key = route.startsWith('GET ') ? JSON.stringify([route, parameters]) : undefined
      const known = key === undefined ? undefined : this.#replies.get(key)
      if (key === undefined) await pause(Math.max(0, this.#wroteAt + this.dialect.writeGapMs - Date.now()))
      const headers = { 'user-agent': 'swarmdeck', ...this.dialect.headers(token) }
      const limit = new AbortController()
      const { signal } = limit
      const end = (): void => limit.abort(new Error('It gave no answer in time, or the host is stopping.'))
      const timer = setTimeout(end, patienceMs)
      closing.addEventListener('abort', end)
      if (closing.aborted) end()
      try {
        const reply: Reply = await request(route.replace(' ', ' /repos/{owner}/{repo}'), {
          ...parameters,
          owner,
          repo,
          baseUrl: api,
          headers: known ? { ...headers, 'if-none-match': known.headers.etag } : headers,
          request: { signal },
        })
        signal.throwIfAborted()
        this.#noteSuccess(reply.headers)
        if (key !== undefined && reply.headers.etag) this.#replies.set(key, reply)
        return reply
      } catch (error) {
        const response = error instanceof RequestError ? error.response : undefined
        if (!known || response?.status !== 304) throw this.#failureOf(error, optional)
        this.#noteSuccess(response.headers)
        // A full last page stays the same when a further page appears.
        return { ...known, headers: { ...known.headers, ...response.headers } }
      } finally {
        clearTimeout(timer)
        closing.removeEventListener('abort', end)
        if (key === undefined) this.#wroteAt = Date.now()
      }
    })
  }

  #noteSuccess(headers: Headers): void {
    this.#limitsInARow = 0
    this.#quietUntil = resetOf(headers) ?? 0
  }

  /** The error is not kept as a cause, because it holds the request. */
  #failureOf(error: unknown, optional: boolean): Failure {
    const { name } = this.dialect
    const words = withoutTokens(messageOf(error)).slice(0, MAX_WORDS_LENGTH)
    const response = error instanceof RequestError ? error.response : undefined
    if (!response || response.status >= 500) {
      const message = `${name} cannot be reached at ${this.access.api}: ${words || `HTTP ${response?.status}`}`
      return new Failure(FORGE_UNREACHABLE, message, { hint: 'It is tried again within a minute.' })
    }
    const { status, headers } = response
    const named = headers['retry-after'] ? Date.now() + Number(headers['retry-after']) * 1000 : resetOf(headers)
    if (status === 429 || (status === 403 && (named !== undefined || /rate limit/i.test(words)))) {
      const backoff = Math.min(MINUTE_MS * 2 ** this.#limitsInARow++, LONGEST_BACKOFF_MS)
      this.#quietUntil = named && named > Date.now() ? named : Date.now() + backoff
      return this.#rateLimited()
    }
    if (status === 401 || (status === 403 && !optional)) {
      const hint = `${this.access.tokenHint} It is not tried again until meta_sync, or Sync now in the window.`
      return (this.#refused = new Failure(AUTH_FAILED, `${name} refused the token: ${words}`, { hint }))
    }
    const { owner, repo } = this.access
    const hint = status === 404 ? `It does not exist, or the token may not see it in ${owner}/${repo}.` : undefined
    return new Refusal(status, `${name} answered ${status}: ${words}`, hint)
  }

  #rateLimited(): Failure {
    const until = new Date(this.#quietUntil).toISOString()
    return new Failure(RATE_LIMITED, `${this.dialect.name} takes no more requests until ${until}.`, {
      hint: 'Swarmdeck goes on by itself then.',
    })
  }
}

/** When requests are allowed again, if none is left. */
function resetOf(headers: Headers): number | undefined {
  return String(headers['x-ratelimit-remaining']) === '0' ? Number(headers['x-ratelimit-reset']) * 1000 : undefined
}
