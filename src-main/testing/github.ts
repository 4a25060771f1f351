// A stand-in for GitHub's REST API, written from its documentation. It knows one repository, acme/shop.
import { hash } from 'node:crypto'
import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import type { TestRepo } from './repo'

export const GITHUB_TOKEN = 'ghp_madeUpForTheStandIn0123456789'
const REPO = '/api/v3/repos/acme/shop'

type Json = ReturnType<typeof JSON.parse>
interface Reply {
  status?: number
  headers?: Record<string, string | number>
  body?: Json
}

export class GithubStandIn {
  /** Each as `METHOD /path STATUS`, below the repository. */
  readonly requests: string[] = []
  readonly pulls: Json[] = []
  readonly issues: Json[] = []
  /** By path, such as `/issues/1/comments` or `/commits/ID/check-runs`. */
  readonly lists: Record<string, Json[]> = {}
  token = GITHUB_TOKEN
  /** Answers in the stand-in's place, unless it gives nothing. `lose` does the work and drops the connection. */
  interfere: (request: string) => Reply | 'hang' | 'lose' | undefined = () => undefined
  site = ''
  readonly #server = http.createServer((request, response) => void this.#serve(request, response))

  /** `remote` is the bare repository that the pull requests are of. */
  constructor(private readonly remote: TestRepo) {}

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    this.site = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
    return this
  }

  stop() {
    this.#server.close()
    this.#server.closeAllConnections()
  }

  /** Adds to a list, with the fields that every comment and review has. */
  add(list: string, item: Json) {
    const [items, now] = [(this.lists[list] ??= []), new Date().toISOString()]
    items.push({ id: items.length + 1, user: { login: 'reviewer' }, created_at: now, submitted_at: now, ...item })
  }

  /** Squashes a pull request into its base, as the button does. */
  squash(number: number) {
    const pull = this.#current(this.pulls[number - 1])
    const base = pull.base.ref
    const tree = this.remote.git('merge-tree', '--write-tree', base, pull.head.sha)
    const commit = this.remote.git('commit-tree', tree, '-p', base, '-m', `${pull.title} (#${number})`)
    this.remote.git('update-ref', `refs/heads/${base}`, commit)
    Object.assign(pull, { state: 'closed', merged_at: new Date().toISOString() })
  }

  #current(pull: Json) {
    const head = this.remote.git('for-each-ref', '--format=%(objectname)', `refs/heads/${pull.head.ref}`)
    if (pull.state === 'open' && head) pull.head.sha = head
    return pull
  }

  async #serve(request: http.IncomingMessage, response: http.ServerResponse) {
    const url = new URL(request.url!, this.site)
    const route = `${request.method} ${url.pathname.replace(REPO, '')}`
    const body = request.method === 'GET' ? undefined : await json(request)
    const instead = this.interfere(route)
    if (instead === 'hang') return void this.requests.push(`${route} hangs`)
    const reply = typeof instead === 'object' ? instead : (this.#refusal(request) ?? this.#answer(route, url, body))
    if (instead === 'lose') return void response.destroy()
    const text = JSON.stringify(reply.body ?? {})
    const etag = `W/"${hash('sha256', text)}"`
    const status = reply.status ?? (request.headers['if-none-match'] === etag ? 304 : 200)
    this.requests.push(`${route} ${status}`)
    const headers = { 'content-type': 'application/json; charset=utf-8', 'x-ratelimit-remaining': 4000, etag }
    response.writeHead(status, { ...headers, ...reply.headers }).end(status === 304 ? undefined : text)
  }

  #refusal({ headers }: http.IncomingMessage): Reply | undefined {
    if (!headers['user-agent']) return { status: 403, body: { message: 'A User-Agent is required' } }
    if (headers['x-github-api-version'] !== '2022-11-28')
      return { status: 400, body: { message: 'Not a supported version' } }
    // It repeats the token, as a careless proxy might.
    const message = `Bad credentials: ${headers.authorization}`
    return headers.authorization === `Bearer ${this.token}` ? undefined : { status: 401, body: { message } }
  }

  #answer(route: string, url: URL, body: Json): Reply {
    const number = Number(route.split('/')[2])
    const pull = this.pulls[number - 1] && this.#current(this.pulls[number - 1])
    const list = this.lists[route.slice('GET '.length)] ?? []
    const open = (head: string) => this.pulls.filter((one) => one.state === 'open' && `acme:${one.head.ref}` === head)
    switch (route.replace(/\/[0-9a-f]+(?=\/|$)/, '/N')) {
      case 'POST /pulls':
        if (open(`acme:${body.head}`).length === 0) return { status: 201, body: this.#open(body) }
        return {
          status: 422,
          body: { message: 'Validation Failed', errors: [{ code: 'custom', message: 'It already exists.' }] },
        }
      case 'GET /pulls':
        return page(open(url.searchParams.get('head')!), url)
      case 'GET /pulls/N':
        return found(pull)
      case 'PATCH /pulls/N':
        return found(Object.assign(pull, body, { base: { ref: body.base ?? pull.base.ref } }))
      case 'PUT /pulls/N/merge':
        if (body.sha !== pull.head.sha) return { status: 409, body: { message: 'Head branch was modified.' } }
        if (body.merge_method !== 'squash') return { status: 405, body: { message: 'Only squashes are allowed here.' } }
        this.squash(number)
        return { body: { merged: true } }
      case 'GET /issues/N':
        return found(this.issues.find((issue) => issue.number === number) ?? (pull && { ...pull, pull_request: {} }))
      case 'GET /issues/N/comments':
      case 'GET /pulls/N/comments':
      case 'GET /pulls/N/reviews':
        return page(list, url)
      case 'GET /commits/N/check-runs':
        return page(list, url, 'check_runs')
      case 'GET /commits/N/status':
        return page(list, url, 'statuses')
      default:
        return found(undefined)
    }
  }

  #open({ title, body, head, base }: Json) {
    const number = this.pulls.length + 1
    const about = { number, html_url: `${this.site}/acme/shop/pull/${number}`, state: 'open', merged_at: null }
    this.pulls.push({ ...about, title, body, head: { ref: head }, base: { ref: base } })
    return this.#current(this.pulls.at(-1))
  }
}

function found(body: Json): Reply {
  return body ? { body } : { status: 404, body: { message: 'Not Found' } }
}

function page(all: Json[], url: URL, field?: string): Reply {
  const [size, at] = [
    Math.min(Number(url.searchParams.get('per_page') ?? 30), 100),
    Number(url.searchParams.get('page') ?? 1),
  ]
  const items = all.slice((at - 1) * size, at * size)
  url.searchParams.set('page', String(at + 1))
  const headers = all.length > at * size ? { link: `<${url}>; rel="next"` } : undefined
  return { headers, body: field ? { total_count: all.length, [field]: items } : items }
}
